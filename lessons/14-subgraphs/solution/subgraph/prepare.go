package subgraph

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

// Prepare readies a run of g inside the task that is running under ctx. Each time
// that task runs again, Prepare is called again with the same arguments.
//
// If the task has no place in a log, the child is a plain run on input. Otherwise
// the child is saved among the task's notes, under name, so that:
//
//   - input goes in once, and no step that the child has finished runs again;
//   - Earlier holds the writes of those finished steps, oldest first;
//   - the child's questions reach the outermost thread, with name in their ids.
//
// Prepare fails if what the child has saved cannot be read.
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
