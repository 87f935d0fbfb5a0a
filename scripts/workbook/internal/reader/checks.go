package reader

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/agent-workbook/scripts/workbook/internal/check"
	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/view"
	"example.com/agent-workbook/scripts/workbook/internal/workspace"
)

// checks runs the tests of one exercise at a time. Statuses go to the copy's own
// record, which other commands share. The text of a failure is kept only here.
type checks struct {
	checker check.Checker
	wake    chan struct{}

	mu     sync.Mutex
	cancel context.CancelFunc // of the check under way
	state
}

// A state is what the checks have come to.
type state struct {
	queue    []*course.Exercise // the first is being checked
	waiting  string             // why that takes so long
	failures map[*course.Exercise]failure
	asked    *course.Exercise // the last whose Check button was pressed
	saves    int
}

// A failure is what the last check of an exercise said.
type failure struct {
	text    string
	isError bool // the check could not run
	saves   int  // how many there had been when the check began
}

func newChecks(checker check.Checker) *checks {
	c := &checks{checker: checker, wake: make(chan struct{}, 1), cancel: func() {}}
	c.failures = map[*course.Exercise]failure{}
	c.checker.Waiting = func(reason string) { c.change(func() { c.waiting = reason }) }
	return c
}

func (c *checks) change(edit func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit()
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *checks) snapshot() state {
	c.mu.Lock()
	defer c.mu.Unlock()
	copied := c.state
	copied.queue, copied.failures = slices.Clone(c.queue), maps.Clone(c.failures)
	return copied
}

// failureOf returns the text to show for an exercise. It is stale if the exercise
// fails and no check here has said why since the last save, of any file.
func (st state) failureOf(s workspace.Standing) (text string, isStale bool) {
	last, isKnown := st.failures[s.Exercise]
	isFresh := isKnown && last.saves == st.saves
	isQueued := slices.Contains(st.queue, s.Exercise)
	switch {
	case s.Status != workspace.Passed && s.Status != workspace.Todo:
		return last.text, !isFresh && !isQueued
	case isFresh && (last.isError || s.Status == workspace.Todo && st.asked == s.Exercise):
		return last.text, false
	case s.Status == workspace.Todo && !s.Untouched && !s.Skipped:
		return last.text, false // until the check of this save replaces it
	}
	return "", false
}

// add puts an exercise at the end of the queue, unless it is there already.
func (c *checks) add(e *course.Exercise) {
	c.change(func() {
		if !slices.Contains(c.queue, e) {
			c.queue = append(c.queue, e)
		}
	})
}

// saved drops the check under way, and puts first what a save calls for.
func (c *checks) saved(changed []string) bool {
	standings, _ := c.checker.Copy.Standings() // the page reports an error, when it asks for them itself
	due := dueAfter(standings, changed)
	c.change(func() {
		c.saves++
		c.cancel()
		c.queue = append(due, slices.DeleteFunc(c.queue, func(e *course.Exercise) bool { return slices.Contains(due, e) })...)
	})
	return true
}

// dueAfter returns the exercises to check once some files have changed.
func dueAfter(standings workspace.Standings, changed []string) []*course.Exercise {
	var due []*course.Exercise
	isHelper := true
	for _, s := range standings {
		if !slices.Contains(changed, s.File) {
			continue
		}
		isHelper = false
		switch {
		case s.Untouched, s.Skipped && len(changed) > 1: // the work of reset or skip
		case s.StepAfter != nil && s.Status == workspace.Passed:
		case slices.ContainsFunc(due, func(e *course.Exercise) bool { return e.File == s.File }): // a step waits for the one before it
		default:
			due = append(due, s.Exercise)
		}
	}
	if current := standings.Current(); isHelper && current != nil && !standings.Of(current).Untouched {
		due = append(due, current)
	}
	return due
}

// run works through the queue until ctx ends.
func (c *checks) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
		}
		c.mu.Lock()
		if len(c.queue) == 0 {
			c.mu.Unlock()
			continue
		}
		checkCtx, cancel := context.WithCancel(ctx)
		e, saves := c.queue[0], c.saves
		c.cancel, c.waiting = cancel, ""
		c.mu.Unlock()
		c.check(checkCtx, e, saves)
		cancel()
	}
}

// check leaves e in the queue if a save cuts it short.
func (c *checks) check(ctx context.Context, e *course.Exercise, saves int) {
	var r check.Result
	err := inStep(c.checker.Copy)
	if err == nil {
		err = c.checker.Check(ctx, []*course.Exercise{e}, func(got check.Result) { r = got })
	}
	found := failure{isError: err != nil, saves: saves}
	if err != nil {
		found.text = "The check could not run: " + err.Error()
	} else {
		found.text = c.checker.Explain(r, view.View{})
	}
	c.change(func() {
		if ctx.Err() != nil {
			return
		}
		c.failures[e], c.queue, c.waiting = found, c.queue[1:], ""
	})
	if err != nil || ctx.Err() != nil {
		return
	}
	if r.Standing.Status == workspace.Passed && e.StepAfter != nil {
		c.add(e.StepAfter) // one save may finish several steps
	}
	if blame, _ := c.checker.Blame(ctx, r); blame != "" { // the failure is of use without it
		found.text = strings.TrimSpace(found.text + "\n\n" + blame)
		c.change(func() { c.failures[e] = found })
	}
}
