package subgraph

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

// Prepare readies a run of g inside the task that is running under ctx.
//
// If that task has no place in a log, the child is a plain run on input.
// Otherwise it is a thread: its ID is name, its Store comes from StoreAt, and its
// Within points to that place. A thread with no checkpoint starts on input. One
// that has any is resumed, so input does not go in twice and no finished step runs
// again, and Earlier holds the writes of all its checkpoints, oldest first.
//
// Prepare fails if the child's store or its checkpoints cannot be read.
func Prepare[S, U any](ctx context.Context, name string, g *graph.Graph[S, U], input U) (Child[S, U], error) {
	place, saved := checkpoint.Here(ctx)
	if !saved {
		return Child[S, U]{Run: g.Start(input)}, nil
	}
	notes, err := StoreAt(ctx, place, name)
	if err != nil {
		return Child[S, U]{}, err
	}
	thread := checkpoint.Thread[S, U]{Graph: g, Store: notes, ID: name, Within: &place}
	past, err := thread.Checkpoints(ctx)
	if err != nil || len(past) == 0 {
		return Child[S, U]{Run: thread.Start(input)}, err
	}
	child := Child[S, U]{Run: thread.Resume()}
	for _, step := range past {
		child.Earlier = append(child.Earlier, step.Writes...)
	}
	return child, nil
}
