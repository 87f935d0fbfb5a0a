package course

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/markdown"
)

// A cut replaces the lines from first to last of a page with one line.
type cut struct {
	first, last int
	text        string
}

// spoilers returns the cuts that keep a lesson's hints and answers out of a
// copy. An editor does not fold them, so there they would lie in plain view.
func spoilers(page *markdown.Page, lesson int) []cut {
	var cuts []cut
	for _, fold := range page.Folds {
		id := ExerciseAbove(page, fold.Line)
		text := fmt.Sprintf("*The answer is in the book: `./workbook read %d`.*", lesson)
		if IsHint(fold) {
			text = fmt.Sprintf("*For a hint, run `./workbook hint %s`, or open the book: `./workbook read %[1]s`.*", id)
		}
		switch n := len(cuts); {
		case fold.End == 0 || n > 0 && fold.Line <= cuts[n-1].last: // never closed, or inside another
		case n > 0 && cuts[n-1].text == text && strings.TrimSpace(strings.Join(page.Lines[cuts[n-1].last:fold.Line-1], "")) == "":
			cuts[n-1].last = fold.End
		default:
			cuts = append(cuts, cut{fold.Line, fold.End, text})
		}
	}
	return cuts
}

// withoutSpoilers returns data, the content of the lesson's page name, after its cuts.
func withoutSpoilers(name string, data []byte) []byte {
	number, _ := strconv.Atoi(leadingID.FindString(strings.TrimPrefix(name, "lessons/")))
	page := markdown.Parse(data)
	for _, c := range slices.Backward(spoilers(page, number)) {
		page.Lines = slices.Replace(page.Lines, c.first-1, c.last, c.text)
	}
	return []byte(strings.Join(page.Lines, "\n") + "\n")
}

// LineInCopy is the line of the exercise's heading in a copy's page.
func (e *Exercise) LineInCopy() int {
	line := e.Line
	for _, c := range spoilers(e.Lesson.Pages[e.Track], e.Lesson.Number) {
		if c.last < e.Line {
			line -= c.last - c.first
		}
	}
	return line
}

// ExerciseAbove returns the ID in the last exercise's heading above a line, or "".
func ExerciseAbove(page *markdown.Page, line int) string {
	for _, heading := range slices.Backward(page.Headings) {
		if m := exerciseHeading.FindStringSubmatch(heading.Text); m != nil && heading.Line < line {
			return m[1]
		}
	}
	return ""
}
