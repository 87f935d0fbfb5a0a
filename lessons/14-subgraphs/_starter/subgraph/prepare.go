package subgraph

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/shared/exercise"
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
	if _, saved := checkpoint.Here(ctx); !saved {
		return Child[S, U]{Run: g.Start(input)}, nil
	}
	// TODO: make the child a checkpoint.Thread that lives at this task's place.
	// TODO: start that thread, or resume it if this task has run before.
	return Child[S, U]{}, exercise.Unsolved("14.2")
}
