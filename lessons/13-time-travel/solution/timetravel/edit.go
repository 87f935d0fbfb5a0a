package timetravel

import (
	"cmp"
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

// Edit saves a checkpoint as if node had returned update, and returns it. The
// update goes through the reducer, and node's edges decide what is next. No node
// runs until the thread is resumed.
//
// The new checkpoint is a child of the one with this id. An id of 0 means the
// thread's head, whose finished tasks are kept. An empty node means LastNode.
//
// An unknown checkpoint or node, or an update that the reducer refuses, is an
// error, and the thread is as it was. A new thread has no checkpoint to edit.
func Edit[S, U any](ctx context.Context, thread checkpoint.Thread[S, U], id int64, node string, update U) (graph.Step[S, U], error) {
	var none graph.Step[S, U]
	log, err := thread.Open(ctx)
	if err != nil {
		return none, err
	}
	line, err := Line(ctx, thread, cmp.Or(id, log.Head().Checkpoint))
	if err != nil {
		return none, err
	}
	if node == "" {
		if node, err = LastNode(line); err != nil {
			return none, err
		}
	}
	if id != 0 {
		old, err := At(ctx, thread, id)
		if err != nil {
			return none, err
		}
		log.Branch(old)
	}
	step, err := thread.Graph.Inject(log.Head(), node, update)
	if err != nil {
		return none, err
	}
	return log.Save(ctx, step)
}
