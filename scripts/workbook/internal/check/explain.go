package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
	"example.com/agent-workbook/scripts/workbook/internal/view"
	"example.com/agent-workbook/scripts/workbook/internal/workspace"
	"example.com/agent-workbook/shared/term"
)

// How much of a test's output is shown. A failure's own words come last, after
// whatever the code printed.
const (
	headLines  = 20
	tailLines  = 80
	maxColumns = 400
)

// Explain says why a result is not a pass: the first failure in full, and a
// count of the rest. The text is safe for a terminal.
func (c *Checker) Explain(r Result, look view.View) string {
	var parts []string
	switch v := r.Verdict; {
	case r.Standing.Hash == "":
		parts = []string{look.Prose(fmt.Sprintf("%s is gone. ./workbook reset %s brings back its starter.", r.Standing.File, r.Standing.ID))}
	case v.Race != nil:
		parts = c.explainRace(v, r.Standing.Exercise, look)
	case v.Status == workspace.Passed:
		if printed := files.Lines(v.Printed); len(printed) > 0 {
			if len(printed) > headLines {
				printed = append(printed[:headLines], fmt.Sprintf("... and %d more lines. To see all: go test -v ./%s -run %s", len(printed)-headLines, r.Standing.Package(), r.Standing.TestPrefix()))
			}
			parts = append(parts, look.Dim("Your code printed this during the tests of "+r.Standing.ID+":")+"\n"+shorten([]byte(strings.Join(printed, "\n"))))
		}
		if v.NoDetector != "" {
			parts = append(parts, look.Yellow(look.Prose("The race detector could not run, so a data race in this exercise may go unseen. It needs a C compiler, such as gcc, and CGO_ENABLED=1. Go said:\n"+term.Safe(v.NoDetector))))
		}
	case v.Status == workspace.Unavailable:
		parts = []string{look.Prose(term.Safe("unavailable: " + v.Needs))}
	case v.Status == workspace.Broken:
		parts = []string{c.ExplainBuild(v.Report.Build, r.Standing.File, look)}
	default:
		parts = c.explainFailure(v, look)
	}
	if len(r.Restored) > 0 {
		parts = append(parts, look.Yellow(look.Prose(fmt.Sprintf(
			"You changed %s. The check ran the course's version; go test runs yours.", strings.Join(r.Restored, ", ")))))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

func (c *Checker) explainFailure(v Verdict, look view.View) []string {
	report := v.Report
	var parts []string
	name, stopped := "The test program", v.CutShort()
	if len(v.Failures) > 0 {
		// A crash ends the run, so it belongs to the last failure and outranks the others.
		first := v.Failures[0]
		if stopped {
			first = v.Failures[len(v.Failures)-1]
		}
		name = term.Line(first.Name)
		output := first.Output
		if report.Flooded {
			output = bytes.Join(bytes.SplitAfterN(output, []byte("\n"), 6)[:min(5, bytes.Count(output, []byte("\n"))+1)], nil)
		}
		parts = append(parts, strings.TrimSpace(look.Red("--- FAIL: "+name)+"\n"+shorten(append(parentOutput(report, first), output...))))
		name = "The test"
		if first.Outcome == gocmd.Skip {
			parts = append(parts, "The test was skipped, and a skipped test is not a pass.")
		}
	} else {
		parts = append(parts, shorten(report.Output))
	}

	switch {
	case report.Flooded:
		parts = append(parts, look.Prose(name+" printed without end, and was stopped. Look for a loop that never ends."))
	case report.TimedOut:
		parts = append(parts, look.Prose(fmt.Sprintf("%s did not end within %s. Look for a loop that never ends, or a channel or lock that nothing releases.", name, c.Timeout)),
			c.trace(report.Crash, look))
	case report.Bloated:
		parts = append(parts, look.Prose(name+" took over 2 GiB of memory, and was stopped. Look for a loop that never ends."))
	case bytes.Contains(report.Crash, []byte("fatal error: stack overflow")):
		parts = append(parts, look.Prose(explainRecursion(report.Crash)), c.trace(report.Crash, look))
	case report.Crash != nil:
		parts = append(parts, crashMessage(report.Crash), c.trace(report.Crash, look))
	case stopped || len(v.Failures) == 0 && len(v.Missing) > 0:
		parts = append(parts, look.Prose(name+" exited before it had finished. Look for a call of os.Exit or log.Fatal."))
	case v.Wanted == 0:
		parts = append(parts, "The course has no test for this exercise, so it cannot pass.")
	case len(v.Failures) == 0:
		parts = append(parts, "Every test passed, but the test program then failed.")
	}
	return append(parts, look.Dim(look.Prose(tally(v))))
}

func explainRecursion(crash []byte) string {
	text := "Stack overflow: a function calls itself without end, directly or through other functions."
	if bytes.Contains(crash, []byte("arshalJSON(")) {
		text += " json.Marshal calls a value's MarshalJSON method, and json.Unmarshal calls its UnmarshalJSON. So inside those methods, give them a value of another type, and never the receiver."
	}
	return text
}

// parentOutput is what the tests around a subtest printed.
func parentOutput(report *gocmd.Report, sub *gocmd.Test) []byte {
	var output []byte
	for _, test := range report.Tests {
		if test != sub && within(sub, test.Name) {
			output = append(output, test.Output...)
		}
	}
	return output
}

func tally(v Verdict) string {
	text := fmt.Sprintf("%d of %d tests passed.", v.Passes, v.Wanted)
	switch more := len(v.Failures) - 1; {
	case more == 1:
		text += " 1 more failure is not shown."
	case more > 1:
		text += fmt.Sprintf(" %d more failures are not shown.", more)
	}
	if len(v.Missing) > 0 {
		text += fmt.Sprintf(" %d did not run.", len(v.Missing))
	}
	return text
}

// shorten makes output safe to show, and cuts the middle out of a long one.
func shorten(output []byte) string {
	lines := files.Lines(output)
	if cut := len(lines) - headLines - tailLines; cut > 1 {
		lines = slices.Replace(lines, headLines, headLines+cut, fmt.Sprintf("    ... %d lines left out ...", cut))
	}
	for i, line := range lines {
		if len(line) > 4*maxColumns {
			line = strings.ToValidUTF8(line[:4*maxColumns], "")
		}
		lines[i] = strings.TrimRight(term.Clip(term.Safe(line), maxColumns), " ")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
