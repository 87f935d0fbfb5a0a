// Package view turns where a learner stands into text, for the commands and for
// watch alike. All that it returns is safe for a terminal.
package view

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/workspace"
	"example.com/agent-workbook/shared/term"
)

// A View lays text out for one output.
type View struct {
	term.Palette
	Columns int // 0 if lines may be of any length
}

// For returns the view that suits w: a terminal's width and colours, or neither.
func For(w io.Writer) View {
	v := View{Palette: term.Colours(w)}
	if term.IsTerminal(w) {
		v.Columns = term.Columns(w)
	}
	return v
}

// Verdict is one line on how a check ended.
func (v View) Verdict(s workspace.Standing) string {
	return fmt.Sprintf("%s  %s  %s", s.ID, v.status(s.Status, len(workspace.Passed)), s.Title)
}

// Prose breaks text to fit the terminal.
func (v View) Prose(text string) string {
	if v.Columns == 0 {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		// An indented line is a command or a path, which must stay whole to be copied.
		if !strings.HasPrefix(line, "  ") && !strings.HasPrefix(line, "\t") {
			lines[i] = term.Wrap(line, min(v.Columns, 100))
		}
	}
	return strings.Join(lines, "\n")
}

// status is a status, coloured, and padded to fill a column.
func (v View) status(status workspace.Status, columns int) string {
	word := term.Pad(string(status), columns)
	switch status {
	case workspace.Passed:
		return v.Green(word)
	case workspace.Failed, workspace.Broken:
		return v.Red(word)
	case workspace.Unavailable:
		return v.Yellow(word)
	default:
		return v.Dim(word)
	}
}

// rows shows one exercise a line, with a remark where the status is not the whole story.
func (v View) rows(standings workspace.Standings, current *course.Exercise) string {
	var idColumns, statusColumns int
	for _, s := range standings {
		idColumns, statusColumns = max(idColumns, len(s.ID)), max(statusColumns, len(s.Status))
	}
	var text strings.Builder
	for _, s := range standings {
		pointer, remark := "  ", ""
		if s.Exercise == current {
			pointer = v.Bold("> ")
		}
		switch {
		case s.SetAside && s.Track != course.Main:
			remark = " (" + string(s.Track) + ", optional)"
		case s.Skipped:
			remark = " (the reference)"
		case s.Status == workspace.Todo && !s.Untouched:
			remark = " (changed, not checked)"
		}
		title := s.Title
		if v.Columns > 0 {
			title = term.Clip(title, max(12, v.Columns-idColumns-statusColumns-len(remark)-6))
		}
		fmt.Fprintf(&text, "%s%s  %s  %s", pointer, term.Pad(s.ID, idColumns), v.status(s.Status, statusColumns), title)
		if remark != "" {
			text.WriteString(v.Dim(remark))
		}
		text.WriteString("\n")
	}
	return text.String()
}

// List shows each lesson with its exercises. Unless full, it shows those of the
// current lesson only, and counts the others'.
func (v View) List(lessons []*course.Lesson, standings workspace.Standings, current *course.Exercise, full bool) string {
	var text strings.Builder
	for _, lesson := range lessons {
		own := standings.In(lesson)
		text.WriteString(v.Bold(fmt.Sprintf("%02d %s", lesson.Number, lesson.Title)) + v.Dim(fmt.Sprintf("  %d/%d", own.Done(), cmp.Or(len(own.Counted()), len(own)))) + "\n")
		if full || current != nil && current.Lesson == lesson {
			text.WriteString(v.rows(own, current))
		}
	}
	return text.String()
}

// Progress is a bar and a count of the exercises that are done.
func (v View) Progress(standings workspace.Standings) string {
	done, total := standings.Done(), len(standings.Counted())
	count := fmt.Sprintf("%d/%d done", done, total)
	width := 30
	if v.Columns > 0 {
		width = min(width, v.Columns-len(count)-3)
	}
	if width < 5 || total == 0 {
		return count
	}
	filled := max(min(done, 1), width*done/total)
	return "[" + v.Green(strings.Repeat("#", filled)) + v.Dim(strings.Repeat("-", width-filled)) + "] " + count
}

// Heading names an exercise, the place to edit and the place to read.
func (v View) Heading(e *course.Exercise, place string) string {
	return fmt.Sprintf("%s\n  edit  %s\n  read  %s", v.Bold(v.Prose("Exercise "+e.ID+": "+e.Title)),
		v.Cyan(place), v.Cyan(fmt.Sprintf("%s:%d", e.Text(), e.LineInCopy())))
}

// GoingFurther points to the optional exercises that are not begun, or is "".
func GoingFurther(standings workspace.Standings) string {
	var lines []string
	for _, s := range standings {
		if s.SetAside && s.Track != course.Main {
			lines = append(lines, fmt.Sprintf("  %s  %s (%s)", s.ID, s.Title, s.Text()))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "To go further, if you like:\n" + strings.Join(lines, "\n")
}

// NextHint shows the next hint, or all of them once none is left. It ends by
// naming what to type for another, or for the comparison with the reference.
func (v View) NextHint(w *workspace.Copy, e *course.Exercise, another, compare string) (string, error) {
	number, isNew, err := w.NextHint(e)
	if err != nil {
		return "", err
	}
	var parts []string
	for n := 1; n <= number; n++ {
		if n == number || !isNew {
			parts = append(parts, v.hint(e, n))
		}
	}
	next := "For the next hint: " + another
	if number == len(e.Hints) {
		next = "There are no more hints. To see the reference beside yours: " + compare
	}
	return strings.Join(append(parts, v.Dim(v.Prose(next))), "\n\n"), nil
}

// hint shows one hint, counted from 1, with its code indented in place of fences.
func (v View) hint(e *course.Exercise, number int) string {
	lines := []string{v.Bold(fmt.Sprintf("Hint %d of %d for %s", number, len(e.Hints), e.ID))}
	inCode := false
	for _, line := range files.Lines([]byte(e.Hints[number-1])) {
		switch line = term.Safe(line); {
		case strings.HasPrefix(strings.TrimSpace(line), "```"):
			inCode = !inCode
		case inCode:
			lines = append(lines, term.Indent(strings.ReplaceAll(line, "\t", "    "), "    "))
		case !strings.HasPrefix(line, "<!--"):
			lines = append(lines, v.Prose(line))
		}
	}
	return strings.Join(lines, "\n")
}

// Diff compares the learner's file with the reference. Line ends and a byte
// order mark do not count.
func (v View) Diff(w *workspace.Copy, e *course.Exercise) (string, error) {
	reference, err := w.Course.Render(e.Reference)
	if err != nil {
		return "", err
	}
	own, err := w.Read(e.File)
	if err != nil {
		return "", fmt.Errorf("cannot read your file for %s (./workbook reset %s brings back its starter): %w", e.ID, e.ID, err)
	}
	lines := files.Lines(diff.Diff("yours/"+e.File, files.Normalize(own), "reference/"+e.File, reference))
	if len(lines) == 0 {
		return e.ID + ": your file is the same as the reference.", nil
	}
	lines = lines[1:] // "diff yours reference" repeats the next two lines
	for i, line := range lines {
		switch line = term.Safe(line); {
		case i < 2:
			lines[i] = v.Bold(line)
		case strings.HasPrefix(line, "-"):
			lines[i] = v.Red(line)
		case strings.HasPrefix(line, "+"):
			lines[i] = v.Green(line)
		case strings.HasPrefix(line, "@@"):
			lines[i] = v.Cyan(line)
		default:
			lines[i] = line
		}
	}
	return strings.Join(lines, "\n"), nil
}
