package course

import (
	"bytes"
	"go/format"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/markdown"
)

var solutionSegment = regexp.MustCompile(`(lessons/\d\d-[a-z0-9-]+)/solution\b`)

// Render returns a file of the repository as it stands in a copy.
func (c *Course) Render(name string) ([]byte, error) {
	data, err := fs.ReadFile(c.FS, name)
	if err != nil {
		return nil, err
	}
	return c.Rewrite(name, data), nil
}

// Rewrite turns the imports and links in data, the content of the repository's
// file name, into those of a copy.
func (c *Course) Rewrite(name string, data []byte) []byte {
	switch {
	case name == "go.mod":
		return moduleLine.ReplaceAll(files.Normalize(data), []byte("module "+CopyModule))
	case strings.Contains(name, "/testdata/"):
		return data
	case path.Ext(name) == ".go":
		return c.rewriteGo(files.Normalize(data))
	case path.Ext(name) == ".md" && strings.HasPrefix(name, "lessons/"):
		return c.rewritePaths(rewriteLinks(name, withoutSpoilers(name, data)))
	case path.Ext(name) == ".md":
		return rewriteLinks(name, data)
	}
	return data
}

func (c *Course) rewritePaths(data []byte) []byte {
	data = bytes.ReplaceAll(data, []byte(c.Module+"/"), []byte(CopyModule+"/"))
	return solutionSegment.ReplaceAll(data, []byte("$1"))
}

func (c *Course) rewriteGo(data []byte) []byte {
	data = c.rewritePaths(data)
	// The new paths may sort differently. Only the imports are formatted, which
	// is much quicker than the whole file.
	start := bytes.Index(data, []byte("\nimport (\n"))
	if start < 0 {
		return data
	}
	length := bytes.Index(data[start:], []byte("\n)\n"))
	if length < 0 {
		return data
	}
	const clause = "package p\n"
	end := start + length + len("\n)\n")
	sorted, err := format.Source(append([]byte(clause), data[start:end]...))
	if err != nil {
		return data // the compiler will say what is wrong
	}
	return slices.Concat(data[:start], sorted[len(clause):], data[end:])
}

func rewriteLinks(name string, data []byte) []byte {
	page := markdown.Parse(data)
	here, _ := CopyPath(name)
	for _, link := range slices.Backward(page.Links) {
		file, _, ok := link.Local()
		source := path.Join(path.Dir(name), file)
		target, _ := CopyPath(source)
		if !ok || file == "" || (target == source && here == name) {
			continue
		}
		if relative, err := filepath.Rel(path.Dir(here), target); err == nil {
			line := page.Lines[link.Line-1]
			page.Lines[link.Line-1] = line[:link.Column] + filepath.ToSlash(relative) + line[link.Column+len(file):]
		}
	}
	return []byte(strings.Join(page.Lines, "\n") + "\n")
}
