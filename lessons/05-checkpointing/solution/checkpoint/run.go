package checkpoint

import (
	"context"
	"fmt"
	"iter"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Start returns the run that loads the thread, adds input to its head with
// AddInput, and carries on from there.
func (t Thread[S, U]) Start(input U) graph.Run[S, U] {
	return t.From(func(_ context.Context, log *Log[S, U]) (graph.Step[S, U], error) {
		return t.AddInput(log.Head(), input)
	})
}

// Resume returns the run that loads the thread and carries on from its head,
// with no new input. On a finished thread that runs nothing. On a thread with
// no checkpoint it fails with an error that wraps ErrNoCheckpoint.
func (t Thread[S, U]) Resume() graph.Run[S, U] {
	return t.From(func(_ context.Context, log *Log[S, U]) (graph.Step[S, U], error) {
		if log.Head().Checkpoint == 0 {
			return graph.Step[S, U]{}, fmt.Errorf("%w: thread %q has nothing to resume", ErrNoCheckpoint, t.ID)
		}
		return log.Head(), nil
	})
}

// Run is l.Graph().Steps from at, under the context l.Attach(ctx), with each
// step saved before it is yielded. It yields the step that Save returns. If a
// step cannot be saved, it yields that error and nothing more runs.
//
// A step that comes with an error is not a checkpoint. It goes through
// SaveFailed instead, which keeps the work that did finish.
func (l *Log[S, U]) Run(ctx context.Context, at graph.Step[S, U]) iter.Seq2[graph.Step[S, U], error] {
	return func(yield func(graph.Step[S, U], error) bool) {
		for step, err := range l.Graph().Steps(l.Attach(ctx), at) {
			if err == nil {
				step, err = l.Save(ctx, step)
			} else {
				step, err = l.SaveFailed(ctx, step, err)
			}
			if !yield(step, err) || err != nil {
				return
			}
		}
	}
}
