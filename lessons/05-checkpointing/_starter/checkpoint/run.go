package checkpoint

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
)

// Start returns the run that loads the thread, adds input to its head with
// AddInput, and carries on from there.
func (t Thread[S, U]) Start(input U) graph.Run[S, U] {
	// TODO: begin at the step that puts input on top of the log's head.
	return t.From(func(ctx context.Context, log *Log[S, U]) (graph.Step[S, U], error) {
		return graph.Step[S, U]{}, exercise.Unsolved("5.3")
	})
}

// Resume returns the run that loads the thread and carries on from its head,
// with no new input. On a finished thread that runs nothing. On a thread with
// no checkpoint it fails with an error that wraps ErrNoCheckpoint.
func (t Thread[S, U]) Resume() graph.Run[S, U] {
	// TODO: begin at the log's head, if the thread has one.
	return t.From(func(ctx context.Context, log *Log[S, U]) (graph.Step[S, U], error) {
		return graph.Step[S, U]{}, exercise.Unsolved("5.3")
	})
}

// Run is l.Graph().Steps from at, under the context l.Attach(ctx), with each
// step saved before it is yielded. It yields the step that Save returns. If a
// step cannot be saved, it yields that error and nothing more runs.
//
// A step that comes with an error is not a checkpoint. It goes through
// SaveFailed instead, which keeps the work that did finish.
func (l *Log[S, U]) Run(ctx context.Context, at graph.Step[S, U]) iter.Seq2[graph.Step[S, U], error] {
	// TODO: range over the graph's steps. Save each one, then yield it.
	// TODO: stop after an error, or when the caller does.
	return graph.Fail[S, U](exercise.Unsolved("5.3"))
}
