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
	"regexp"
	"slices"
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
	Page      *markdown.Page           // nil if the lesson has no text yet
	Pages     map[Track]*markdown.Page // Page, and the optional pages that exist
	Exercises []*Exercise              // of all tracks
}

var (
	lessonName  = regexp.MustCompile(`^(\d\d)-[a-z0-9-]+$`)
	lessonTitle = regexp.MustCompile(`^Lesson \d+: `)
	moduleLine  = regexp.MustCompile(`(?m)^module\s+(\S+)`)
	goLine      = regexp.MustCompile(`(?m)^go\s+(\S+)`)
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
		lesson := &Lesson{Name: entry.Name(), Title: entry.Name(), Pages: map[Track]*markdown.Page{}}
		lesson.Number, _ = strconv.Atoi(m[1])
		lesson.read(fsys)
		c.Lessons = append(c.Lessons, lesson)
	}
	return c, nil
}

// Dir is the lesson's folder, in the repository and in the copy.
func (l *Lesson) Dir() string { return "lessons/" + l.Name }

// Text is the path of the lesson's text.
func (l *Lesson) Text() string { return l.TextOf(Main) }

// TextOf is the path of the page that holds a track's exercises.
func (l *Lesson) TextOf(track Track) string {
	if track == Main {
		return l.Dir() + "/README.md"
	}
	return l.Dir() + "/" + string(track) + ".md"
}

func (l *Lesson) read(fsys fs.FS) {
	for _, track := range Tracks {
		if text, err := fs.ReadFile(fsys, l.TextOf(track)); err == nil {
			l.Pages[track] = markdown.Parse(text)
			l.readExercises(track, l.Pages[track])
		}
	}
	slices.SortStableFunc(l.Exercises, func(a, b *Exercise) int {
		if a.Track == b.Track {
			return 0 // verify reports a page whose numbers are out of order
		}
		return a.Number - b.Number
	})
	l.Page = l.Pages[Main]
	if l.Page != nil && len(l.Page.Headings) > 0 && l.Page.Headings[0].Level == 1 {
		l.Title = lessonTitle.ReplaceAllString(l.Page.Headings[0].Text, "")
	}
}

// Exercises returns every exercise that has a file, in order.
func (c *Course) Exercises() []*Exercise { return Selection{Lessons: c.Lessons}.Exercises() }

// ExerciseAt returns the exercise whose file in the copy is name, or nil. Of
// several steps it returns the first.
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
	sources, err := fs.Glob(c.FS, e.TestDir()+"/*_test.go")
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
