package check

import (
	"context"
	"fmt"
	"io/fs"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
)

const conformance = "scripts/conformance"

// Score replays LangGraph's recorded cases, up to a lesson, on the learner's
// runtime. It returns what to tell the learner, or "" if no case applies yet.
func (c *Checker) Score(ctx context.Context, lesson *course.Lesson) (string, error) {
	if _, err := fs.Stat(c.Copy.Course.FS, conformance); err != nil || lesson.Number == 0 {
		return "", nil //nolint:nilerr // there is no score without recordings, or without a runtime
	}
	limit := fmt.Sprintf("LANGGRAPH_LESSON=%d", lesson.Number)
	quiet, wait := c.beginTask("Replaying LangGraph's recorded cases on your code.")
	defer wait.end()
	report, err := quiet.test(ctx, gocmd.Run{Package: conformance, Tests: []string{"TestCases"}, Env: []string{limit, "LANGGRAPH_CASES="}})
	if err != nil {
		return "", err
	}
	var matched int
	var differing []string
	for _, test := range report.Tests {
		name, isCase := strings.CutPrefix(test.Name, "TestCases/")
		switch {
		case !isCase || strings.Contains(name, "/") || test.Outcome == gocmd.Skip:
		case test.Outcome == gocmd.Pass:
			matched++
		default:
			differing = append(differing, name)
		}
	}
	command := limit + " go test ./" + conformance
	switch total := matched + len(differing); {
	case report.Build != "":
		return "LangGraph's recorded cases were not replayed, because some of your code does not compile. To see where:\n  " + command, nil
	case (Verdict{Report: report}).CutShort():
		return fmt.Sprintf("Your runtime matched %d of LangGraph's recorded cases, then panicked or hung. To see where:\n  %s", matched, command), nil
	case total == 0:
		return "", nil
	case len(differing) == 0:
		return fmt.Sprintf("Your runtime matches %d of %d recorded LangGraph cases up to lesson %02d.", matched, total, lesson.Number), nil
	default:
		return fmt.Sprintf("Your runtime matches %d of %d recorded LangGraph cases up to lesson %02d. To look at one that differs:\n  %s -run 'TestCases/^%s$'",
			matched, total, lesson.Number, command, differing[0]), nil
	}
}
