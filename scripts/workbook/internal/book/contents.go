package book

import (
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
			b.addLesson(&in, lesson)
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

func (b *Book) addLesson(in *part, lesson *course.Lesson) {
	var main *page
	for _, track := range course.Tracks {
		if lesson.Pages[track] == nil {
			continue
		}
		p := b.addPage(in, lesson.TextOf(track), lesson.Pages[track])
		p.Lesson, p.Parent = lesson, main
		if main == nil {
			main = p
			in.Pages = append(in.Pages, p)
		} else {
			main.Optional = append(main.Optional, p)
		}
	}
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
		data, err := fs.ReadFile(b.course.FS, name)
		if err != nil {
			return err
		}
		p := b.addPage(manual, name, markdown.Parse(data))
		if name == manualSource {
			p.Title = "Overview"
		}
		manual.Pages = append(manual.Pages, p)
	}
	b.addPart(manual)
	return nil
}

var lessonPrefix = regexp.MustCompile(`^Lesson \d+: `)

func (b *Book) addPage(in *part, source string, text *markdown.Page) *page {
	p := &page{source: source, part: in, text: text, Title: path.Base(source)}
	p.URL = strings.TrimSuffix(source, ".md") + ".html"
	if path.Base(source) == "README.md" {
		p.URL = path.Dir(source) + "/index.html"
	}
	if headings := p.text.Headings; len(headings) > 0 && headings[0].Level == 1 {
		p.Title = strings.ReplaceAll(lessonPrefix.ReplaceAllString(headings[0].Text, ""), "`", "")
	}
	b.pages = append(b.pages, p)
	return p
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

// ExerciseURL returns the path and the anchor of an exercise in the site.
func (b *Book) ExerciseURL(e *course.Exercise) string {
	p := b.pageOf(e.Text())
	i := slices.IndexFunc(p.text.Headings, func(h markdown.Heading) bool { return h.Line == e.Line })
	return p.URL + "#" + p.text.Headings[i].Anchor()
}

// URL returns where a selection starts in the site. An empty one is the front page.
func (b *Book) URL(selection course.Selection) string {
	switch {
	case selection.Only != nil:
		return b.ExerciseURL(selection.Only)
	case len(selection.Lessons) > 0:
		return b.urlOf(selection.Lessons[0].Text())
	}
	return ""
}
