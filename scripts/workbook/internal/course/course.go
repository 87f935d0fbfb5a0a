// Package course reads the course from a file system laid out like the
// repository, and says what a learner's copy of it holds.
//
// Loading forgives a half-written lesson: it takes what it can find, and
// leaves it to package verify to say what is missing.
package course

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"example.com/agent-workbook/scripts/workbook/internal/markdown"
)

// A Course is every lesson, in order.
type Course struct {
	FS      fs.FS
	Module  string // the repository's module path
	Go      string // the oldest Go that builds it, such as "1.26.0"
	Lessons []*Lesson

	// Version identifies this content. It is worked out on first use.
	Version func() (Version, error)
	// Sources maps each path in a solved copy to its path in the repository.
	Sources func() (map[string]string, error)

	imports sync.Map // a Go file's path to the paths that it imports
}

// A Lesson is one folder under lessons/.
type Lesson struct {
	Number    int
	Name      string // "03-graph-loop"
	Title     string
	Page      *markdown.Page // nil if the lesson has no text yet
	Exercises []*Exercise
}

// An Exercise is one file for the learner to fill in.
type Exercise struct {
	Lesson *Lesson
	Number int
	ID     string // "3.2"
	Title  string
	Line   int // of its heading in the lesson's text
	Hints  []string

	File      string // in the copy; empty if the text names no starter
	Starter   string // in the repository
	Reference string // in the repository
}

var (
	lessonName      = regexp.MustCompile(`^(\d\d)-[a-z0-9-]+$`)
	lessonTitle     = regexp.MustCompile(`^Lesson \d+: `)
	exerciseHeading = regexp.MustCompile(`^Exercise (\d{1,3}\.(\d{1,3})): (.+)$`)
	moduleLine      = regexp.MustCompile(`(?m)^module\s+(\S+)`)
	goLine          = regexp.MustCompile(`(?m)^go\s+(\S+)`)
)

// Load reads the course in fsys. The release orders versions of the course.
func Load(fsys fs.FS, release int) (*Course, error) {
	mod, err := fs.ReadFile(fsys, "go.mod")
	if err != nil {
		return nil, fmt.Errorf("read the course: %w", err)
	}
	module, goVersion := moduleLine.FindSubmatch(mod), goLine.FindSubmatch(mod)
	if module == nil || goVersion == nil {
		return nil, errors.New("read the course: go.mod needs a module line and a go line")
	}
	c := &Course{FS: fsys, Module: string(module[1]), Go: string(goVersion[1])}
	c.Version = sync.OnceValues(func() (Version, error) { return c.version(release) })
	c.Sources = sync.OnceValues(c.sources)

	entries, err := fs.ReadDir(fsys, "lessons")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the course: %w", err)
	}
	for _, entry := range entries {
		m := lessonName.FindStringSubmatch(entry.Name())
		if m == nil || !entry.IsDir() {
			continue
		}
		lesson := &Lesson{Name: entry.Name(), Title: entry.Name()}
		lesson.Number, _ = strconv.Atoi(m[1])
		if text, err := fs.ReadFile(fsys, lesson.Text()); err == nil {
			lesson.read(markdown.Parse(text))
		}
		c.Lessons = append(c.Lessons, lesson)
	}
	return c, nil
}

// Dir is the lesson's folder, in the repository and in the copy.
func (l *Lesson) Dir() string { return "lessons/" + l.Name }

// Text is the path of the lesson's text.
func (l *Lesson) Text() string { return l.Dir() + "/README.md" }

func (l *Lesson) read(page *markdown.Page) {
	l.Page = page
	for i, heading := range page.Headings {
		if i == 0 && heading.Level == 1 {
			l.Title = lessonTitle.ReplaceAllString(heading.Text, "")
		}
		m := exerciseHeading.FindStringSubmatch(heading.Text)
		if m == nil {
			continue
		}
		end := len(page.Lines) + 1
		for _, next := range page.Headings[i+1:] {
			if next.Level <= heading.Level {
				end = next.Line
				break
			}
		}
		e := &Exercise{Lesson: l, ID: m[1], Title: strings.ReplaceAll(m[3], "`", ""), Line: heading.Line}
		e.Number, _ = strconv.Atoi(m[2])
		e.read(page, end)
		l.Exercises = append(l.Exercises, e)
	}
}

// read takes the exercise's file and hints from the lines before end.
func (e *Exercise) read(page *markdown.Page, end int) {
	for _, link := range page.Links {
		file, _, _ := link.Local()
		if rest, ok := strings.CutPrefix(path.Clean(file), "_starter/"); ok && link.Line > e.Line && link.Line < end {
			dir := e.Lesson.Dir()
			e.File, e.Starter, e.Reference = dir+"/"+rest, dir+"/_starter/"+rest, dir+"/solution/"+rest
			break
		}
	}
	for _, fold := range page.Folds {
		if IsHint(fold) && fold.Line > e.Line && fold.Line < end {
			e.Hints = append(e.Hints, fold.Body)
		}
	}
}

// IsHint reports whether a folded block is a hint.
func IsHint(fold markdown.Fold) bool { return strings.HasPrefix(fold.Summary, "Hint ") }

// Package is the folder, in the copy, of the exercise's file and tests.
func (e *Exercise) Package() string { return path.Dir(e.File) }

// TestPrefix is how the names of the exercise's tests start.
func (e *Exercise) TestPrefix() string { return fmt.Sprintf("TestExercise%d_", e.Number) }

// Exercises returns every exercise that has a file, in order.
func (c *Course) Exercises() []*Exercise { return Selection{Lessons: c.Lessons}.Exercises() }

// ExerciseAt returns the exercise whose file in the copy is name, or nil.
func (c *Course) ExerciseAt(name string) *Exercise {
	for _, e := range c.Exercises() {
		if e.File == name {
			return e
		}
	}
	return nil
}

// Tests names the test functions that must pass for the exercise to pass.
func (c *Course) Tests(e *Exercise) ([]string, error) {
	sources, err := fs.Glob(c.FS, path.Dir(e.Reference)+"/*_test.go")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, source := range sources {
		if _, ok := CopyPath(source); !ok {
			continue
		}
		data, err := fs.ReadFile(c.FS, source)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(token.NewFileSet(), source, data, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && strings.HasPrefix(fn.Name.Name, e.TestPrefix()) {
				names = append(names, fn.Name.Name)
			}
		}
	}
	return names, nil
}
