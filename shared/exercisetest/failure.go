package exercisetest

import (
	"regexp"
	"strings"

	"example.com/agent-workbook/shared/term"
)

// A failure is one report from testify, taken apart.
type failure struct {
	sentence string // the test's own words
	input    string // what a property test drew
	detail   string // want and got
}

// Testify writes "\tLabel: \ttext", and "\t       \ttext" for further lines.
var labelledLine = regexp.MustCompile(`^\t(?:([A-Z][A-Za-z ]*):)? *\t(.*)$`)

func parseFailure(text string) failure {
	fields := map[string]string{}
	var label string
	for line := range strings.SplitSeq(text, "\n") {
		switch match := labelledLine.FindStringSubmatch(line); {
		case match == nil:
		case match[1] != "":
			label = match[1]
			fields[label] = match[2]
		default:
			fields[label] += "\n" + match[2]
		}
	}
	problem, labelled := fields["Error"]
	if !labelled {
		return failure{sentence: wrapSentence(text)}
	}
	f := failure{sentence: wrapSentence(fields["Messages"]), input: fields["Input"], detail: describe(problem)}
	switch {
	case f.sentence != "":
	case f.detail == "" || f.detail == problem:
		f.sentence, f.detail = wrapSentence(problem), ""
	default:
		f.sentence = "The result is not the one expected."
	}
	return f
}

// wrapSentence leaves alone a text that has its own layout.
func wrapSentence(s string) string {
	if s = strings.TrimSpace(s); strings.Contains(s, "\n") {
		return s
	}
	return term.Wrap(s, pageWidth)
}

var (
	notEqual = regexp.MustCompile(`(?s)^(?:Not equal|Error message not equal)[^\n]*\nexpected: (.*?)\nactual  : (.*?)(?:\n\nDiff:.*)?$`)
	// These say nothing that the test's own sentence does not.
	noEvidence = regexp.MustCompile(`^(Should be true|Should be false|Condition failed!)$`)
)

// phrasings turn testify's other complaints into a want and a got. A part in
// braces is a Go value.
var phrasings = []struct {
	pattern   *regexp.Regexp
	want, got string
}{
	{whole(`Received unexpected error:\n<nil>`), "no error", nilInsideError},
	{whole(`Received unexpected error:\n(.*)`), "no error", "the error: $1"},
	{whole(`An error is expected but got nil\..*`), "an error", "no error"},
	{whole(`Expected error with (.*) in chain but got nil\.`), "an error that wraps $1", "no error"},
	{whole(`Target error should be in err chain:\nexpected: ([^\n]*)\nin chain: ([^\n]*).*`), "an error that wraps $1", "the error $2"},
	{whole(`Target error should not be in err chain:\nfound: ([^\n]*)\nin chain: ([^\n]*).*`), "an error that does not wrap $1", "the error $2"},
	{whole(`Should be in error chain:\nexpected: ([^\n]*)\nin chain: ([^\n]*).*`), "an error that wraps a $1", "the error $2"},
	{whole(`Error (".*") does not contain (.*)`), "an error that mentions $2", "the error $1"},
	{whole(`(.*) does not contain (.*)`), "something that holds $2", "{$1}"},
	{whole(`(.*) should not contain (.*)`), "something without $2", "{$1}"},
	{whole(`"(.*)" should have (\d+) item\(s\), but has (\d+)`), "a length of $2", "a length of $3: $1"},
	{whole(`Should be empty, but was (.*)`), "nothing", "$1"},
	{whole(`Should NOT be empty, but was .*`), "something", "nothing"},
	{whole(`Should be zero, but was (.*)`), "the zero value", "$1"},
	{whole(`Expected nil, but got: (.*)`), "nil", "{$1}"},
	{whole(`Expected value not to be nil\.`), "a value", "nil"},
	{whole(`Should not be: (.*)`), "anything else", "{$1}"},
	{whole(`func \S+ ?\S* should not panic\n\tPanic value:\t(.*?)\n\tPanic stack:.*`), "no panic", "a panic: $1"},
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?s)^` + pattern + `$`) }

func describe(problem string) string {
	if noEvidence.MatchString(problem) {
		return ""
	}
	if match := notEqual.FindStringSubmatch(problem); match != nil {
		want, got := readablePair(match[1], match[2])
		return sideBySide(want, got, true)
	}
	for _, p := range phrasings {
		if !p.pattern.MatchString(problem) {
			continue
		}
		got := p.pattern.ReplaceAllString(problem, strings.Trim(p.got, "{}"))
		if strings.HasPrefix(p.got, "{") {
			got = readable(got, strings.Contains(got, `\n`))
		}
		return sideBySide(p.pattern.ReplaceAllString(problem, p.want), got, false)
	}
	return problem
}

// Long values are cut down to the part around the first difference.
const (
	maxLines   = 24
	maxColumns = 200
)

// sideBySide labels the two values. If they are to be compared and take
// several lines, it marks the first line that differs.
func sideBySide(want, got string, compared bool) string {
	wantLines, gotLines := strings.Split(want, "\n"), strings.Split(got, "\n")
	differs, from := -1, 0
	if compared {
		i := commonStart(wantLines, gotLines)
		if i < len(wantLines) && i < len(gotLines) {
			wantLines[i], gotLines[i] = skipCommonStart(wantLines[i], gotLines[i])
		}
		if len(wantLines) > 1 || len(gotLines) > 1 {
			differs = i
		}
		if i >= maxLines {
			from = i - 3
		}
	}
	return column("want", wantLines, from, differs) + "\n" + column("got", gotLines, from, differs)
}

func commonStart[E comparable](a, b []E) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}

// skipCommonStart keeps a difference far along a line from being clipped.
func skipCommonStart(a, b string) (string, string) {
	const context = 30
	first, second := []rune(a), []rune(b)
	i := commonStart(first, second)
	if term.Width(string(first[:i])) < maxColumns-context {
		return a, b
	}
	return "…" + string(first[i-context:]), "…" + string(second[i-context:])
}

func column(label string, lines []string, from, differs int) string {
	if differs == len(lines) {
		lines = append(lines, "(nothing more)")
	}
	var rows []string
	add := func(mark, text string) {
		rows = append(rows, strings.TrimRight(term.Pad(label, 5)+mark+" "+term.Clip(text, maxColumns), " "))
		label = ""
	}
	if from > 0 {
		add(" ", "…")
	}
	for i := from; i < len(lines); i++ {
		switch i {
		case from + maxLines:
			add(" ", "…")
			return strings.Join(rows, "\n")
		case differs:
			add(">", lines[i])
		default:
			add(" ", lines[i])
		}
	}
	return strings.Join(rows, "\n")
}
