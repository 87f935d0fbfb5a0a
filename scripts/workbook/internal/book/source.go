package book

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
)

// maxSource is the size of the largest file that a page shows.
const maxSource = 512 << 10

// referenceSuffix tells the page of an exercise's reference from its starter's.
const referenceSuffix = ".reference"

// urlOf returns the site's path for a file or folder of the repository, or ""
// if the book has nothing for it.
func (b *Book) urlOf(source string) string {
	if source == "README.md" || source == "." {
		return frontURL
	}
	for _, name := range []string{source, source + "/README.md"} {
		if p := b.pageOf(name); p != nil {
			return p.URL
		}
	}
	switch name, _ := course.CopyPath(source); {
	case b.sources[name] == "" && len(b.entries(name)) == 0:
		return ""
	case isPicture(name):
		return name
	case b.own == nil && b.isReference(source):
		return "source/" + name + referenceSuffix + ".html"
	default:
		return "source/" + name + ".html"
	}
}

func (b *Book) isReference(source string) bool {
	return slices.ContainsFunc(b.course.Exercises(), func(e *course.Exercise) bool { return e.Reference == source })
}

// entries returns the course's files and folders that stand in a folder of a copy.
func (b *Book) entries(dir string) []string {
	found := map[string]bool{}
	for name := range b.sources {
		if rest, ok := strings.CutPrefix(name, dir+"/"); ok {
			first, _, _ := strings.Cut(rest, "/")
			found[dir+"/"+first] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// A listing is the content of a page that shows a file or a folder.
type listing struct {
	Dir, About string
	Exercises  []link // those that are done in this file
	Problem    string // why there is nothing to show
	Lines      []template.HTML
	Entries    []link
}

type link struct{ URL, Text string }

// sourcePage shows a file or a folder of the course, and nothing else of a copy.
func (b *Book) sourcePage(url, name string) ([]byte, error) {
	name, isPage := strings.CutSuffix(name, ".html")
	wantsReference := false
	if b.own == nil {
		name, wantsReference = strings.CutSuffix(name, referenceSuffix)
	}
	entries := b.entries(name)
	if !isPage || b.sources[name] == "" && len(entries) == 0 {
		return nil, fs.ErrNotExist
	}
	content := listing{Dir: path.Dir(name)}
	for _, entry := range entries {
		content.Entries = append(content.Entries, link{b.urlOf(entry), path.Base(entry)})
	}
	for _, e := range b.course.Exercises() {
		if e.File == name {
			content.Exercises = append(content.Exercises, link{b.ExerciseURL(e), "Exercise " + e.ID + ": " + e.Title})
		}
	}
	if len(entries) == 0 {
		data, about, err := b.readSource(name, wantsReference)
		content.About = about
		if err != nil {
			content.Problem = err.Error()
		}
		content.Lines = codeLines(name, data)
	}
	return b.layOut(view{URL: url, Title: path.Base(name), Kind: "source", Content: content})
}

// readSource returns a file of a copy, and says which version of it that is.
func (b *Book) readSource(name string, wantsReference bool) (data []byte, about string, err error) {
	e := b.course.ExerciseAt(name)
	switch {
	case b.own != nil:
		about = "This is the file in your copy, as you last saved it."
		data, err = b.readOwn(name)
	case e != nil && wantsReference:
		about = "This is the reference: one good answer among many."
		data, err = b.course.Render(e.Reference)
	case e != nil:
		about = "This is the starter."
		data, err = b.course.Render(e.Starter)
	default:
		data, err = b.course.Render(b.sources[name])
	}
	if err == nil && (len(data) > maxSource || bytes.Contains(data, []byte{0})) {
		return nil, about, errors.New("it is not UTF-8 text, or is too large to show here")
	}
	return data, about, err
}

// readOwn refuses a symbolic link, which could lead to any file at all.
func (b *Book) readOwn(name string) ([]byte, error) {
	for step := name; step != "."; step = path.Dir(step) {
		info, err := fs.Lstat(b.own, step)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, errors.New("it is gone from your copy. ./workbook update brings it back")
		case err != nil:
			return nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			return nil, fmt.Errorf("%s is a symbolic link, and the book follows none", step)
		case step == name && (!info.Mode().IsRegular() || info.Size() > maxSource):
			return nil, errors.New("it is not a plain file, or is too large to show here")
		}
	}
	return fs.ReadFile(b.own, name)
}

func codeLines(name string, data []byte) []template.HTML {
	if len(data) == 0 {
		return nil
	}
	var lines []template.HTML
	for _, line := range highlight(strings.TrimPrefix(path.Ext(name), "."), string(files.Normalize(data))) {
		lines = append(lines, template.HTML(line))
	}
	return lines
}
