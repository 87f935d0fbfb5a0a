package book

import (
	"html/template"
	"io/fs"
	"regexp"
	"slices"
	"strconv"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
)

// CompareURL returns the path of the page that shows the learner's file beside the reference.
func CompareURL(e *course.Exercise) string { return "compare/" + e.ID + ".html" }

// A comparison is the content of that page.
type comparison struct {
	Exercise link
	File     string
	Problem  string
	Same     bool
	Sides    [2]side
}

type side struct {
	Title string
	Lines []comparedLine
}

type comparedLine struct {
	Code    template.HTML
	Differs bool
}

func (b *Book) comparePage(url string) ([]byte, error) {
	exercises := b.course.Exercises()
	i := slices.IndexFunc(exercises, func(e *course.Exercise) bool { return CompareURL(e) == url })
	if i < 0 {
		return nil, fs.ErrNotExist
	}
	e := exercises[i]
	reference, err := b.course.Render(e.Reference)
	if err != nil {
		return nil, err
	}
	content := comparison{Exercise: link{b.ExerciseURL(e), "Exercise " + e.ID + ": " + e.Title}, File: e.File}
	own, _, err := b.readSource(e.File, false)
	if err != nil {
		content.Problem = err.Error()
	}
	own = files.Normalize(own)
	content.Same = string(own) == string(reference)
	differing := differingLines(own, reference)
	for i, data := range [][]byte{own, reference} {
		content.Sides[i].Title = []string{"Yours", "The reference"}[i]
		for n, code := range codeLines(e.File, data) {
			content.Sides[i].Lines = append(content.Sides[i].Lines, comparedLine{code, differing[i][n+1]})
		}
	}
	return b.layOut(view{URL: url, Title: "Yours and the reference", Kind: "compare", Content: content})
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+),\d+ \+(\d+),\d+ @@`)

// differingLines returns, for each of two files, the numbers of the lines that the other lacks.
func differingLines(left, right []byte) [2]map[int]bool {
	differing := [2]map[int]bool{{}, {}}
	var at [2]int
	inHunk := false
	for _, line := range files.Lines(diff.Diff("left", left, "right", right)) {
		if m := hunkHeader.FindStringSubmatch(line); m != nil {
			at[0], _ = strconv.Atoi(m[1])
			at[1], _ = strconv.Atoi(m[2])
			inHunk = true
			continue
		}
		for i, mark := range []byte{'-', '+'} {
			if inHunk && line != "" && (line[0] == mark || line[0] == ' ') {
				differing[i][at[i]] = line[0] == mark
				at[i]++
			}
		}
	}
	return differing
}
