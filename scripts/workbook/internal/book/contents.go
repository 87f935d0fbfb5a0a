package book

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/markdown"
)

const (
	frontURL     = "index.html"
	manualSource = "docs/README.md"
)

// A part is a run of lessons, or the manual.
type part struct {
	Label, Title string
	Pages        []*page

	firstLesson int
}

// lessonParts names each part by its first lesson. One with no lesson is left out.
var lessonParts = []part{
	{Title: "Start here"},
	{Label: "Part one", Title: "The agent", firstLesson: 1},
	{Label: "Part two", Title: "The real world", firstLesson: 9},
	{Label: "Part three", Title: "The full runtime", firstLesson: 11},
	{Label: "Part four", Title: "Agents that do real work", firstLesson: 16},
}

// A page is one Markdown file of the course.
type page struct {
	URL, Title string
	Lesson     *course.Lesson // nil in the manual
	Parent     *page          // of an optional page, its lesson's text
	Optional   []*page

	source string // in the repository
	text   *markdown.Page
	part   *part
}

// Number is the number of the page's lesson, as the course writes it.
func (p *page) Number() string {
	if p.Lesson == nil {
		return ""
	}
	return fmt.Sprintf("%02d", p.Lesson.Number)
}

// Place says where in the book the page stands.
func (p *page) Place() string {
	switch {
	case p.Parent != nil:
		return "Lesson " + p.Number() + ": " + p.Parent.Title
	case p.Lesson != nil:
		return "Lesson " + p.Number()
	}
	return p.part.Title
}

// Holds reports whether other is the page, or one of its optional pages.
func (p *page) Holds(other *page) bool { return other != nil && (other == p || other.Parent == p) }

func (b *Book) readContents() error {
	for i, in := range lessonParts {
		for _, lesson := range b.course.Lessons {
			if lesson.Number < in.firstLesson || i+1 < len(lessonParts) && lesson.Number >= lessonParts[i+1].firstLesson {
				continue
			}
			if err := b.addLesson(&in, lesson); err != nil {
				return err
			}
		}
		b.addPart(&in)
	}
	return b.addManual()
}

func (b *Book) addPart(p *part) {
	if len(p.Pages) > 0 {
		b.parts = append(b.parts, p)
	}
}

func (b *Book) addLesson(in *part, lesson *course.Lesson) error {
	var main *page
	for _, name := range []string{"README.md", "deeper.md", "project.md"} {
		p, err := b.addPage(in, lesson.Dir()+"/"+name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return err
		case main == nil:
			main = p
			in.Pages = append(in.Pages, p)
		default:
			p.Parent = main
			main.Optional = append(main.Optional, p)
		}
		p.Lesson = lesson
	}
	return nil
}

// addManual adds the docs, in the order in which their index links to them.
func (b *Book) addManual() error {
	names, _ := fs.Glob(b.course.FS, "docs/*.md")      // the pattern is well formed
	index, _ := fs.ReadFile(b.course.FS, manualSource) // with no index, the order is by name
	order := []string{manualSource}
	for _, link := range markdown.Parse(index).Links {
		file, _, _ := link.Local()
		order = append(order, path.Join("docs", file))
	}
	order = append(order, names...)
	slices.SortFunc(names, func(x, y string) int { return slices.Index(order, x) - slices.Index(order, y) })

	manual := &part{Title: "The manual"}
	for _, name := range names {
		p, err := b.addPage(manual, name)
		if err != nil {
			return err
		}
		if name == manualSource {
			p.Title = "Overview"
		}
		manual.Pages = append(manual.Pages, p)
	}
	b.addPart(manual)
	return nil
}

var lessonPrefix = regexp.MustCompile(`^Lesson \d+: `)

func (b *Book) addPage(in *part, source string) (*page, error) {
	data, err := fs.ReadFile(b.course.FS, source)
	if err != nil {
		return nil, err
	}
	p := &page{source: source, part: in, text: markdown.Parse(data), Title: path.Base(source)}
	p.URL = strings.TrimSuffix(source, ".md") + ".html"
	if path.Base(source) == "README.md" {
		p.URL = path.Dir(source) + "/index.html"
	}
	if headings := p.text.Headings; len(headings) > 0 && headings[0].Level == 1 {
		p.Title = strings.ReplaceAll(lessonPrefix.ReplaceAllString(headings[0].Text, ""), "`", "")
	}
	b.pages = append(b.pages, p)
	return p, nil
}

func (b *Book) pageOf(source string) *page {
	if i := slices.IndexFunc(b.pages, func(p *page) bool { return p.source == source }); i >= 0 {
		return b.pages[i]
	}
	return nil
}

// neighbours returns the pages before and after p. They pass over optional
// pages, from which the way leads back to the lesson and on to the next.
func (b *Book) neighbours(p *page) (previous, next *page) {
	i := slices.Index(b.pages, p)
	for _, other := range b.pages[:i] {
		if other.Parent == nil {
			previous = other
		}
	}
	for _, other := range b.pages[i+1:] {
		if other.Parent == nil {
			return previous, other
		}
	}
	return previous, nil
}

var exerciseHeading = regexp.MustCompile(`^Exercise (\d+\.\d+): `)

// locate returns the page and the heading of an exercise.
func (b *Book) locate(e *course.Exercise) (*page, markdown.Heading) {
	for _, p := range b.pages {
		if p.Lesson != e.Lesson {
			continue
		}
		for _, heading := range p.text.Headings {
			if strings.HasPrefix(heading.Text, "Exercise "+e.ID+": ") {
				return p, heading
			}
		}
	}
	return nil, markdown.Heading{}
}

// ExerciseURL returns the path and the anchor of an exercise in the site.
func (b *Book) ExerciseURL(e *course.Exercise) string {
	p, heading := b.locate(e)
	return p.URL + "#" + heading.Anchor()
}

// LessonURL returns the path of a lesson in the site.
func (b *Book) LessonURL(lesson *course.Lesson) string {
	if p := b.pageOf(lesson.Text()); p != nil {
		return p.URL
	}
	return frontURL
}
