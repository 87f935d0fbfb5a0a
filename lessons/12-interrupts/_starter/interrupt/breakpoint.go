package interrupt

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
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
	return func(ctx context.Context) iter.Seq2[graph.Step[S, U], error] {
		// TODO: pass on the steps of run, and stop at the first that has a breakpoint.
		return graph.Fail[S, U](exercise.Unsolved("12.5"))
	}
}
