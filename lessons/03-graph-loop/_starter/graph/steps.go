package graph

import (
	"context"
	"iter"

	"example.com/agent-workbook/shared/exercise"
)

// Steps carries a run on from at. It yields at itself, and then each new step
// until one has no Next. A new step takes three phases: RunTasks, Apply and
// Plan. Nothing runs while the caller holds a step, or after it has stopped.
// Ranging a second time starts from at again.
//
// A failure is yielded once, and ends the run. With it comes the last good
// step, whose Writes are replaced by those of the tasks that finished since,
// if any. Its other fields stay as they were.
//
// Before it starts a step, Steps fails with ctx.Err() if ctx has ended, and
// with an error that wraps ErrStepLimit if it has taken g.Limit() steps
// already. So a run of exactly that many steps succeeds.
func (g *Graph[S, U]) Steps(ctx context.Context, at Step[S, U]) iter.Seq2[Step[S, U], error] {
	return func(yield func(Step[S, U], error) bool) {
		// TODO: yield the current step, and stop if the caller or the run is done.
		// TODO: check the context and the limit.
		// TODO: make the next step with the three phases (see phases.go), and repeat.
		// TODO: if anything fails, yield the last good step with the error.
		yield(at, exercise.Unsolved("3.3"))
	}
}
