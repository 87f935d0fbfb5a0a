package timetravel

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/shared/exercise"
)

// Replay returns the run that goes back to the checkpoint with this id and runs
// everything after it again, as a new branch.
//
// Its first step is a new checkpoint: a child of the old one, with the same
// State, Next and Memo, and no Writes. So the thread has gone back even if
// nothing more succeeds, and no answer or finished task of the old branch counts.
//
// If At fails, so does the run, and the thread is as it was.
func Replay[S, U any](thread checkpoint.Thread[S, U], id int64) graph.Run[S, U] {
	return thread.From(func(ctx context.Context, log *checkpoint.Log[S, U]) (graph.Step[S, U], error) {
		// TODO: the run's first step must be saved as a new child of checkpoint id.
		return graph.Step[S, U]{}, exercise.Unsolved("13.3")
	})
}

// Fork is Replay with new input: its first step is a child of the old checkpoint
// that thread.AddInput makes.
func Fork[S, U any](thread checkpoint.Thread[S, U], id int64, input U) graph.Run[S, U] {
	return thread.From(func(ctx context.Context, log *checkpoint.Log[S, U]) (graph.Step[S, U], error) {
		// TODO: the same, but the new child writes input.
		return graph.Step[S, U]{}, exercise.Unsolved("13.3")
	})
}
