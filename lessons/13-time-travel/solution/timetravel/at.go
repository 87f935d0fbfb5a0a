package timetravel

import (
	"context"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

// Line returns the checkpoint with this id after all its ancestors, oldest
// first, and nothing from any other branch. If thread has no such checkpoint, it
// fails with Unknown. It also fails if the thread cannot be read.
func Line[S, U any](ctx context.Context, thread checkpoint.Thread[S, U], id int64) ([]checkpoint.Checkpoint[S, U], error) {
	all, err := thread.Checkpoints(ctx)
	if err != nil {
		return nil, err
	}
	var line []checkpoint.Checkpoint[S, U]
	wanted := id
	for _, saved := range slices.Backward(all) {
		if saved.ID == wanted {
			line = append(line, saved)
			wanted = saved.Parent
		}
	}
	if len(line) == 0 {
		return nil, Unknown(thread, id)
	}
	slices.Reverse(line)
	return line, nil
}

// At returns the step that the checkpoint with this id saved, ready to carry on
// from: its State, Next, Memo and Checkpoint, and no Writes. It fails if Line or
// checkpoint.Fold does.
func At[S, U any](ctx context.Context, thread checkpoint.Thread[S, U], id int64) (graph.Step[S, U], error) {
	line, err := Line(ctx, thread, id)
	if err != nil {
		return graph.Step[S, U]{}, err
	}
	state, err := checkpoint.Fold(thread.Graph, line)
	return line[len(line)-1].Step(state), err
}
