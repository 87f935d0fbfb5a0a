package timetravel

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/shared/exercise"
)

// Line returns the checkpoint with this id after all its ancestors, oldest
// first, and nothing from any other branch. If thread has no such checkpoint, it
// fails with Unknown. It also fails if the thread cannot be read.
func Line[S, U any](ctx context.Context, thread checkpoint.Thread[S, U], id int64) ([]checkpoint.Checkpoint[S, U], error) {
	// TODO: among all the checkpoints, find this one and its ancestors.
	return nil, exercise.Unsolved("13.2")
}

// At returns the step that the checkpoint with this id saved, ready to carry on
// from: its State, Next, Memo and Checkpoint, and no Writes. It fails if Line or
// checkpoint.Fold does.
func At[S, U any](ctx context.Context, thread checkpoint.Thread[S, U], id int64) (graph.Step[S, U], error) {
	// TODO: fold the line, and make a step of its last checkpoint.
	return graph.Step[S, U]{}, exercise.Unsolved("13.2")
}
