// Package patch reads and applies the planted mistakes of a lesson: unified
// diffs whose hunks are placed by their content, so that they need no line
// numbers and survive edits elsewhere in the file.
package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/files"
)

// A Patch changes one file.
type Patch struct {
	Description string
	File        string // relative to the lesson
	hunks       []hunk
}

type hunk struct {
	line     int
	old, new []string
}

// An Error is a fault at one line of a patch.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parse reads a patch: a description, the two header lines, and hunks.
func Parse(data []byte) (*Patch, error) {
	lines := files.Lines([]byte(strings.TrimRight(string(data), "\r\n")))
	header := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "--- a/") })
	if header < 0 || header+1 == len(lines) || !strings.HasPrefix(lines[header+1], "+++ b/") {
		return nil, &Error{max(header+1, 1), "a patch needs the lines --- a/solution/PKG/FILE.go and +++ b/solution/PKG/FILE.go"}
	}
	p := &Patch{Description: strings.TrimSpace(strings.Join(lines[:header], "\n"))}
	p.File, _, _ = strings.Cut(strings.TrimPrefix(lines[header], "--- a/"), "\t")
	if p.Description == "" {
		return nil, &Error{1, "start the patch with a line that says what is wrong"}
	}
	for i := header + 2; i < len(lines); i++ {
		if err := p.add(i+1, lines[i]); err != nil {
			return nil, &Error{i + 1, err.Error()}
		}
	}
	if !slices.ContainsFunc(p.hunks, func(h hunk) bool { return !slices.Equal(h.old, h.new) }) {
		return nil, &Error{header + 1, "the patch changes nothing"}
	}
	return p, nil
}

func (p *Patch) add(number int, line string) error {
	switch {
	case strings.HasPrefix(line, "@@"):
		p.hunks = append(p.hunks, hunk{line: number})
		return nil
	case strings.HasPrefix(line, "--- a/"):
		return errors.New("a mistake changes one file, its exercise's")
	case len(p.hunks) == 0:
		return errors.New("a hunk starts with a line of @@")
	case line == "":
		line = " " // editors strip the space from a blank line of context
	}
	h, mark, text := &p.hunks[len(p.hunks)-1], line[0], line[1:]
	if mark != ' ' && mark != '-' && mark != '+' {
		return errors.New("each line of a hunk starts with a space, - or +")
	}
	if mark != '+' {
		h.old = append(h.old, text)
	}
	if mark != '-' {
		h.new = append(h.new, text)
	}
	return nil
}

// Apply returns data with each hunk applied in turn.
func (p *Patch) Apply(data []byte) ([]byte, error) {
	lines := files.Lines(data)
	for _, h := range p.hunks {
		if len(h.old) == 0 {
			return nil, &Error{h.line, "the hunk only adds lines; give it a line of context to place it by"}
		}
		var places []int
		for i := 0; i+len(h.old) <= len(lines); i++ {
			if slices.Equal(lines[i:i+len(h.old)], h.old) {
				places = append(places, i)
			}
		}
		switch len(places) {
		case 0:
			return nil, &Error{h.line, "the hunk does not match " + p.File + ": " + h.mismatch(lines)}
		case 1:
			lines = slices.Replace(lines, places[0], places[0]+len(h.old), h.new...)
		default:
			return nil, &Error{h.line, fmt.Sprintf("the hunk matches %s in %d places; add a line of context", p.File, len(places))}
		}
	}
	return []byte(strings.Join(lines, "\n") + "\n"), nil
}

func (h hunk) mismatch(lines []string) string {
	for _, line := range h.old {
		if !slices.Contains(lines, line) {
			return fmt.Sprintf("it has no line %q", line)
		}
	}
	return "it has those lines, but not together and in that order"
}
