package timetravel

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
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
		step, err := At(ctx, thread, id)
		if err != nil {
			return step, err
		}
		log.Branch(step)
		step.Checkpoint = 0 // not saved yet
		return step, nil
	})
}

// Fork is Replay with new input: its first step is a child of the old checkpoint
// that thread.AddInput makes.
func Fork[S, U any](thread checkpoint.Thread[S, U], id int64, input U) graph.Run[S, U] {
	return thread.From(func(ctx context.Context, log *checkpoint.Log[S, U]) (graph.Step[S, U], error) {
		step, err := At(ctx, thread, id)
		if err != nil {
			return step, err
		}
		log.Branch(step)
		return thread.AddInput(step, input)
	})
}
