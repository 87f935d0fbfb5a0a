package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// mostShown is how many different failures the text of one error spells out.
const mostShown = 5

// Combine is errors.Join for a step that may have thousands of tasks. It returns
// nil if every error is nil. Otherwise errors.Is and errors.As find them all,
// but the text gives each different failure once, and only the first few.
func Combine(errs ...error) error {
	errs = slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return err == nil })
	if len(errs) == 0 {
		return nil
	}
	return &combined{errs}
}

type combined struct{ errs []error }

func (c *combined) Unwrap() []error { return c.errs }

func (c *combined) Error() string {
	var failed, stopped []string // tasks that were only stopped must not crowd out a failure
	count := map[string]int{}
	for _, err := range c.errs {
		text := err.Error()
		switch count[text]++; {
		case count[text] > 1:
		case errors.Is(err, graph.ErrHalt) || errors.Is(err, context.Canceled):
			stopped = append(stopped, text)
		default:
			failed = append(failed, text)
		}
	}
	lines, left := append(failed, stopped...), len(c.errs)
	lines = lines[:min(len(lines), mostShown)]
	for i, text := range lines {
		if left -= count[text]; count[text] > 1 {
			lines[i] = fmt.Sprintf("%s (%d tasks)", text, count[text])
		}
	}
	if left > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", left))
	}
	return strings.Join(lines, "\n")
}
