package timetravel

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/shared/exercise"
)

// Edit saves a checkpoint as if node had returned update, and returns it. The
// update goes through the reducer, and node's edges decide what is next. No node
// runs until the thread is resumed.
//
// The new checkpoint is a child of the step that OpenAt finds for id, and keeps
// that step's finished tasks and its Memo. An empty node means the one that
// LastNodeAt finds for that step's Checkpoint, which is not id when id is 0. On a
// new thread that node is graph.Start, so the edit counts as input.
//
// An unknown checkpoint or node, an empty node that is ambiguous, or an update
// that the reducer refuses, is an error, and the thread is as it was.
func Edit[S, U any](ctx context.Context, thread checkpoint.Thread[S, U], id int64, node string, update U) (graph.Step[S, U], error) {
	// TODO: find the step to build on, and the node that the edit is made as.
	// TODO: save the step that this node would have made.
	return graph.Step[S, U]{}, exercise.Unsolved("13.4")
}
