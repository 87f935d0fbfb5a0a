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
// When something fails, Steps yields the last good step once more, with the
// error, and stops. Only that step's Writes differ: they are those of the tasks
// that have finished since, or nil if none ran.
//
// Before it starts a step, Steps fails with ctx.Err() if ctx has ended, and
// with an error that wraps ErrStepLimit if it has taken g.Limit() steps
// already. So a run of exactly that many steps succeeds.
func (g *Graph[S, U]) Steps(ctx context.Context, at Step[S, U]) iter.Seq2[Step[S, U], error] {
	return func(yield func(Step[S, U], error) bool) {
		// TODO: yield the current step, and stop if the caller or the run is done.
		// TODO: check the context and the limit.
		// TODO: make the next step with g.RunTasks, g.Apply and g.Plan, and repeat.
		// TODO: if anything fails, yield the last good step with the error.
		yield(at, exercise.Unsolved("3.3"))
	}
}
