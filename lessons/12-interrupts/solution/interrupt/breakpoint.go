package interrupt

import (
	"context"
	"iter"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Break returns run with breakpoints: it pauses before any node of before runs,
// and after any node of after has run. The nodes know nothing of it.
//
// It passes on each step and error of run. After a step at which to pause, it
// yields that step once more, without its Writes and with ErrPaused, and stops.
//
// It never pauses at a step with no Next, where the run is over anyway. Nor does
// it at a step with no Writes, which is where a resumed run begins: otherwise no
// run could get past a breakpoint.
func Break[S, U any](run graph.Run[S, U], before, after []string) graph.Run[S, U] {
	isBefore := func(task graph.Task) bool { return slices.Contains(before, task.Node) }
	isAfter := func(write graph.Write[U]) bool { return slices.Contains(after, write.Node) }
	return func(ctx context.Context) iter.Seq2[graph.Step[S, U], error] {
		return func(yield func(graph.Step[S, U], error) bool) {
			for step, err := range run(ctx) {
				if !yield(step, err) || err != nil {
					return
				}
				midway := len(step.Writes) > 0 && len(step.Next) > 0
				if midway && (slices.ContainsFunc(step.Next, isBefore) || slices.ContainsFunc(step.Writes, isAfter)) {
					step.Writes = nil
					yield(step, ErrPaused)
					return
				}
			}
		}
	}
}
