package check

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/view"
	"example.com/agent-workbook/shared/term"
)

var (
	compileError = regexp.MustCompile(`^(?:\.[/\\])?(\S.*?\.go):(\d+)(?::(\d+))?: `)
	stackFrame   = regexp.MustCompile(`(?m)^\s.*/(lessons/\d\d-.*\.go):(\d+)`)
	crashNoise   = regexp.MustCompile(`(?m) \[recovered(, repanicked)?\]|^\[signal .*\n|^runtime: .*\n`)
)

// ExplainBuild shows the compiler's first error at its line of source, and
// counts the rest. If the error is in an exercise's file other than own, it
// says which.
func (c *Checker) ExplainBuild(output, own string, look view.View) string {
	lines := files.Lines([]byte(output))
	first := slices.IndexFunc(lines, compileError.MatchString)
	if first < 0 {
		return shorten([]byte(output))
	}
	end := first + 1
	for end < len(lines) && strings.HasPrefix(lines[end], "\t") {
		end++ // "have" and "want" lines belong to the error above
	}
	m := compileError.FindStringSubmatch(lines[first])
	file := filepath.ToSlash(m[1])
	line, _ := strconv.Atoi(m[2])
	column, _ := strconv.Atoi(m[3])
	text := look.Red(look.Prose(shorten([]byte(strings.Join(lines[first:end], "\n"))))) + c.quote(file, line, column, look)

	switch other := c.Copy.Course.ExerciseAt(file); {
	case file == own:
	case other != nil:
		text += look.Prose(fmt.Sprintf("\n\nThat file is exercise %s. Fix it first, or start it again: ./workbook reset %s", other.ID, other.ID))
	case !c.Copy.Edited(file):
		text += look.Prose("\n\nYou have not changed that file. It relies on the names and signatures in the starters, so check that you kept them.")
	}
	if more := len(slices.DeleteFunc(lines[end:], func(line string) bool { return !compileError.MatchString(line) })); more == 1 {
		text += "\n\n" + look.Dim("1 more compile error is not shown.")
	} else if more > 1 {
		text += "\n\n" + look.Dim(fmt.Sprintf("%d more compile errors are not shown.", more))
	}
	return text
}

// quote shows one line of a file, with a caret under a column if there is one.
func (c *Checker) quote(file string, number, column int, look view.View) string {
	data, _ := c.Copy.Read(file) // a file that cannot be read is not quoted
	lines := files.Lines(data)
	if number < 1 || number > len(lines) {
		return ""
	}
	plain := func(s string) string { return term.Line(strings.ReplaceAll(strings.TrimLeft(s, " \t"), "\t", " ")) }
	line, margin := lines[number-1], fmt.Sprintf("%6d | ", number)
	text := "\n" + look.Dim(margin) + term.Clip(plain(line), maxColumns)
	if column > 0 && column <= min(len(line)+1, maxColumns) {
		text += "\n" + strings.Repeat(" ", len(margin)+term.Width(plain(line[:column-1]))) + look.Red("^")
	}
	return text
}

// crashMessage is a panic or a fatal error without its stacks.
func crashMessage(crash []byte) string {
	message, _, _ := bytes.Cut(crash, []byte("\n\n"))
	return shorten(crashNoise.ReplaceAll(append(slices.Clip(message), '\n'), nil))
}

// trace points at the learner's own lines in the stacks of a crash, innermost
// first. If there are none, it points at the course's innermost line.
func (c *Checker) trace(crash []byte, look view.View) string {
	const most = 3
	var own, given []string
	for _, m := range stackFrame.FindAllSubmatch(crash, -1) {
		file := string(m[1])
		number, _ := strconv.Atoi(string(m[2]))
		place := look.Cyan(term.Line(fmt.Sprintf("%s:%d", file, number)))
		if e := c.Copy.Course.ExerciseAt(file); e == nil && len(given) == 0 {
			given = append(given, "at "+place+c.quote(file, number, 0, look))
		} else if e != nil && len(own) < most {
			if entry := "at " + place + " (exercise " + e.ID + ")" + c.quote(file, number, 0, look); !slices.Contains(own, entry) {
				own = append(own, entry)
			}
		}
	}
	if len(own) == 0 {
		own = given
	}
	return strings.Join(own, "\n")
}

// Place is the exercise's file, with the line of its first TODO or, once none
// is left, of its first function.
func (c *Checker) Place(e *course.Exercise) string {
	data, _ := c.Copy.Read(e.File) // a missing file has no line to point at
	for _, mark := range []string{"TODO", "\nfunc "} {
		if i := bytes.Index(data, []byte(mark)); i >= 0 {
			return fmt.Sprintf("%s:%d", e.File, 1+bytes.Count(data[:i+1], []byte("\n")))
		}
	}
	return e.File
}
