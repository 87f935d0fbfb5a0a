package verify

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
	"example.com/agent-workbook/scripts/workbook/internal/markdown"
	"example.com/agent-workbook/scripts/workbook/internal/patch"
)

const (
	minExercises, maxExercises = 4, 5
	wantHints                  = 3
	minMistakes                = 2
)

var sections = []string{"What you will build", "The idea", "Predict", "Exercises", "Run it", "Compare", "In LangGraph", "Questions"}

// An exercise is one that has all that its runs need.
type exercise struct {
	*course.Exercise
	tests              []string
	starter, reference []byte
	mistakes           []mistake
}

type mistake struct {
	file    string
	overlay gocmd.Overlay
}

// checkOutline checks a lesson's title, its sections and its number of exercises.
func (v *verifier) checkOutline(lesson *course.Lesson) {
	text := lesson.Text()
	if !v.exists(lesson.Dir() + "/main.go") {
		v.fault(lesson.Dir()+"/main.go", 0, "the lesson has no program; write one")
	}
	if lesson.Page == nil {
		v.fault(text, 0, "the lesson has no text; docs/writing-a-lesson.md has the format")
		return
	}
	headings := lesson.Page.Headings
	if title := fmt.Sprintf("Lesson %02d: ", lesson.Number); len(headings) == 0 || headings[0].Level != 1 || !strings.HasPrefix(headings[0].Text, title) {
		v.fault(text, 1, "start the page with the title \"# %s...\"", title)
	}
	last := 0
	for _, section := range sections {
		i := slices.IndexFunc(headings, func(h markdown.Heading) bool { return h.Level == 2 && h.Text == section })
		switch {
		case i < 0:
			v.fault(text, last, "the section \"## %s\" is missing", section)
		case headings[i].Line < last:
			v.fault(text, headings[i].Line, "this section is out of order; the order is %s", strings.Join(sections, ", "))
		default:
			last = headings[i].Line
		}
	}
	for _, track := range course.Tracks[1:] {
		name := path.Base(lesson.TextOf(track))
		isLinked := slices.ContainsFunc(lesson.Page.Links, func(l markdown.Link) bool { return strings.HasPrefix(l.Target, name) })
		if lesson.Pages[track] != nil && !isLinked {
			v.fault(text, 0, "the lesson must link to its %s", name)
		}
	}
	main := slices.DeleteFunc(slices.Clone(lesson.Exercises), func(e *course.Exercise) bool { return e.Track != course.Main })
	if n := len(main); v.scope.Only == nil && (n < minExercises || n > maxExercises) {
		v.fault(text, 0, "a lesson has four or five exercises, each under a heading like \"### Exercise %d.1: Title\"; this one has %d", lesson.Number, n)
	}
}

// checkExercises checks that each exercise has its parts, and each part an exercise.
func (v *verifier) checkExercises(lesson *course.Lesson) []*exercise {
	var whole []*exercise
	patches := v.filesUnder(lesson.Dir() + "/testdata/mistakes")
	starters := v.filesUnder(lesson.Dir() + "/_starter")
	for i, e := range lesson.Exercises {
		var own []string
		patches = slices.DeleteFunc(patches, func(name string) bool {
			isOwn := strings.HasPrefix(path.Base(name), e.ID+"-") && path.Ext(name) == ".patch"
			if isOwn {
				own = append(own, name)
			}
			return isOwn
		})
		starters = slices.DeleteFunc(starters, func(name string) bool { return name == e.Starter })
		if !v.scope.Has(e) {
			continue
		}
		if want := fmt.Sprintf("%d.%d", lesson.Number, i+1); e.ID != want {
			v.fault(e.Text(), e.Line, "exercise %s stands where %s should; number them in order", e.ID, want)
		}
		if len(e.Hints) != wantHints || slices.Contains(e.Hints, "") {
			v.fault(e.Text(), e.Line, "exercise %s needs three hints with text, each in <details><summary>Hint N</summary>; it has %d", e.ID, len(e.Hints))
		}
		if len(own) < minMistakes {
			v.fault(e.Text(), e.Line, "exercise %s needs at least two patches named testdata/mistakes/%s-NAME.patch; it has %d", e.ID, e.ID, len(own))
		}
		if ready := v.gather(e, own); ready != nil {
			whole = append(whole, ready)
		}
	}
	if v.scope.Only == nil && lesson.Page != nil {
		for _, name := range patches {
			v.fault(name, 0, "this belongs to no exercise; name it like %d.1-NAME.patch", lesson.Number)
		}
		for _, name := range starters {
			v.fault(name, 0, "no exercise names this starter; make it the first link into _starter/ under an exercise's heading")
		}
	}
	return whole
}

func (v *verifier) gather(e *course.Exercise, patches []string) *exercise {
	text := e.Text()
	if e.File == "" {
		v.fault(text, e.Line, "exercise %s names no file; link to its starter, as in [`chat/merge.go`](_starter/chat/merge.go)", e.ID)
		return nil
	}
	if first := v.course.ExerciseAt(e.File); first != e && e.StepBefore == nil {
		v.fault(text, e.Line, "exercises %s and %s name the same starter; give each a file of its own, or put them in a row as steps", first.ID, e.ID)
		return nil
	}
	starter, starterErr := fs.ReadFile(v.course.FS, e.Starter)
	reference, referenceErr := fs.ReadFile(v.course.FS, e.Reference)
	if starterErr != nil || referenceErr != nil {
		v.fault(text, e.Line, "exercise %s needs both %s and %s", e.ID, e.Starter, e.Reference)
		return nil
	}
	if e.StepBefore == nil {
		v.checkStarter(e, starter, reference)
	}
	tests, err := v.course.Tests(e)
	if err != nil {
		return nil // checkSources reports a file that does not parse
	}
	if len(tests) == 0 {
		v.fault(e.Reference, 0, "exercise %s has no test; write %sName in a test file beside this one", e.ID, e.TestPrefix())
		return nil
	}
	ready := &exercise{Exercise: e, tests: tests, starter: v.course.Rewrite(e.Starter, starter), reference: v.course.Rewrite(e.Reference, reference)}
	for _, name := range patches {
		wrong, err := v.plant(e, name, reference)
		var at *patch.Error
		switch {
		case errors.As(err, &at):
			v.fault(name, at.Line, "%s", at.Message)
		case err != nil:
			v.fault(name, 0, "%v", err)
		default:
			ready.mistakes = append(ready.mistakes, mistake{name, gocmd.Overlay{e.File: v.course.Rewrite(e.Reference, wrong)}})
		}
	}
	return ready
}

// plant returns the reference with a mistake in it.
func (v *verifier) plant(e *course.Exercise, name string, reference []byte) ([]byte, error) {
	data, err := fs.ReadFile(v.course.FS, name)
	if err != nil {
		return nil, err
	}
	p, err := patch.Parse(data)
	if err != nil {
		return nil, err
	}
	if want := strings.TrimPrefix(e.Reference, e.Lesson.Dir()+"/"); p.File != want {
		return nil, fmt.Errorf("the patch changes %s, but a learner can only get %s wrong in %s", p.File, e.ID, want)
	}
	return p.Apply(reference)
}

// checkWhole checks what belongs to no one lesson.
func (v *verifier) checkWhole() {
	entries, _ := fs.ReadDir(v.course.FS, "lessons") // read reports a course with no lessons
	for _, entry := range entries {
		if entry.IsDir() && !slices.ContainsFunc(v.course.Lessons, func(l *course.Lesson) bool { return l.Name == entry.Name() }) {
			v.fault("lessons/"+entry.Name(), 0, "a lesson's folder is named like 03-graph-loop")
		}
	}
	for i, lesson := range v.course.Lessons {
		if want := i + min(v.course.Lessons[0].Number, 1); lesson.Number != want {
			v.fault(lesson.Dir(), 0, "this lesson stands where lesson %02d should; number them in order", want)
			break
		}
	}
	for _, name := range slices.Concat(v.filesUnder("shared"), v.filesUnder("internal"), v.filesUnder("scripts/conformance")) {
		if _, ok := course.CopyPath(name); ok && isSource(name) {
			v.checkSource(name, nil)
		}
	}
}
