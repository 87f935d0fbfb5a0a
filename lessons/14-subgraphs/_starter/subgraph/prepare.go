package subgraph

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/shared/exercise"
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
	if _, saved := checkpoint.Here(ctx); !saved {
		return Child[S, U]{Run: g.Start(input)}, nil
	}
	// TODO: return a run that is saved, and that goes on from where the last one stopped.
	return Child[S, U]{}, exercise.Unsolved("14.2")
}
