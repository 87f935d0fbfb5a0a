// Package book turns the course's Markdown into the pages of a book. Every link
// in a page is relative, so the same pages work from a server, from any
// sub-path and from a folder on disk.
package book

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"example.com/agent-workbook/scripts/workbook/internal/course"
)

//go:embed assets templates
var embedded embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).ParseFS(embedded, "templates/*.html"))
})

// A Book is the course as pages. Its methods may be called from many goroutines.
type Book struct {
	course  *course.Course
	sources map[string]string // a path in a copy to its path in the repository
	own     fs.FS             // the learner's copy, or nil
	parts   []*part
	pages   []*page // in reading order

	searchIndex func() ([]byte, error)
}

// New returns the book of a course. Given own, a learner's copy, its pages show
// that copy's source files, and hold no hints: package reader adds those.
func New(c *course.Course, own fs.FS) (*Book, error) {
	sources, err := c.Sources()
	if err != nil {
		return nil, err
	}
	b := &Book{course: c, sources: sources, own: own}
	b.searchIndex = sync.OnceValues(b.buildSearchIndex)
	return b, b.readContents()
}

// File returns the file at a path of the site, such as "docs/tool.html". Its
// error is fs.ErrNotExist for any path that is not the book's.
func (b *Book) File(name string) ([]byte, error) {
	if i := slices.IndexFunc(b.pages, func(p *page) bool { return p.URL == name }); i >= 0 {
		return b.textPage(b.pages[i])
	}
	switch folder, rest, _ := strings.Cut(name, "/"); {
	case name == frontURL:
		return b.frontPage()
	case name == searchIndexURL:
		return b.searchIndex()
	case folder == "assets":
		if data, err := embedded.ReadFile(name); err == nil {
			return data, nil
		}
	case folder == "source":
		return b.sourcePage(name, rest)
	case folder == "compare" && b.own != nil:
		return b.comparePage(name)
	case isPicture(name) && b.sources[name] != "":
		return fs.ReadFile(b.course.FS, b.sources[name])
	}
	return nil, fs.ErrNotExist
}

func isPicture(name string) bool {
	return slices.Contains([]string{".png", ".svg", ".jpg", ".gif"}, path.Ext(name))
}

// A view is what the layout needs to know of any page.
type view struct {
	URL, Title string
	Kind       string // names the template of its content
	Content    any
	Live       bool // it shows the learner's progress
	Parts      []*part

	Current        *page
	Sections       []section
	Previous, Next *page
}

// To returns the link from this page to a path of the site.
func (v view) To(target string) string { return relative(v.URL, target) }

func (b *Book) layOut(v view) ([]byte, error) {
	v.Live, v.Parts = b.own != nil, b.parts
	var out bytes.Buffer
	if err := templates().ExecuteTemplate(&out, "layout.html", v); err != nil {
		return nil, fmt.Errorf("lay out %s: %w", v.URL, err)
	}
	return out.Bytes(), nil
}

// Missing returns the page that answers for a path that is not the book's.
func (b *Book) Missing(name string) ([]byte, error) {
	return b.layOut(view{URL: name, Title: "No such page", Kind: "missing"})
}

// relative returns the link from one path of the site to another.
func relative(from, to string) string {
	up := strings.Split(from, "/")
	down := strings.Split(to, "/")
	for len(up) > 1 && len(down) > 1 && up[0] == down[0] {
		up, down = up[1:], down[1:]
	}
	return strings.Repeat("../", len(up)-1) + strings.Join(down, "/")
}
