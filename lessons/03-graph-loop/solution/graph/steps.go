package graph

import (
	"context"
	"fmt"
	"iter"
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
		step := at
		for taken := 0; ; taken++ {
			if !yield(step, nil) || len(step.Next) == 0 {
				return
			}
			next, err := g.advance(ctx, step, taken)
			if err != nil {
				step.Writes = next.Writes
				yield(step, err)
				return
			}
			step = next
		}
	}
}

// advance takes one step. When it fails, its result holds only Writes.
func (g *Graph[S, U]) advance(ctx context.Context, from Step[S, U], taken int) (Step[S, U], error) {
	if err := ctx.Err(); err != nil {
		return Step[S, U]{}, err
	}
	if taken == g.Limit() {
		return Step[S, U]{}, fmt.Errorf("%w: %d steps were not enough, so look for a cycle with no way out", ErrStepLimit, taken)
	}
	writes, err := g.RunTasks(ctx, from)
	if err != nil {
		return Step[S, U]{Writes: writes}, err
	}
	state, err := g.Apply(from.State, writes)
	if err != nil {
		return Step[S, U]{Writes: writes}, err
	}
	return g.Plan(from, writes, state)
}
