// Package timetravel reads a thread's past, and carries on from any point in it.
//
// Every checkpoint names its parent, so a thread's log is a tree. Going back
// changes and removes nothing: it adds a child to an old checkpoint. That child
// is the newest record, which makes its branch the thread's present.
package timetravel

import (
	"fmt"
	"slices"
	"time"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/shared/errkind"
)

// Entry is one checkpoint in a thread's history: the step as it was, with its
// Writes and its State.
type Entry[S, U any] struct {
	graph.Step[S, U]
	Parent int64 // the checkpoint that it follows; 0 for none
	Time   time.Time
}

// ErrAmbiguous means that several nodes could be the last to have run.
var ErrAmbiguous = errkind.New("ambiguous_node", "several nodes ran in that step: name the one to edit as")

// Unknown returns the error for a checkpoint that thread does not have.
func Unknown[S, U any](thread checkpoint.Thread[S, U], id int64) error {
	return fmt.Errorf("%w: thread %q has none numbered %d, so take an id from its history", checkpoint.ErrNoCheckpoint, thread.ID, id)
}

// LastNode returns the node whose write made the last checkpoint of line. A
// checkpoint that only rewinds has no write, so its parent's counts.
func LastNode[S, U any](line []checkpoint.Checkpoint[S, U]) (string, error) {
	for _, saved := range slices.Backward(line) {
		if len(saved.Writes) == 0 {
			continue
		}
		node := saved.Writes[len(saved.Writes)-1].Node
		if node != graph.Start && slices.ContainsFunc(saved.Writes, func(w graph.Write[U]) bool { return w.Node != node }) {
			return "", ErrAmbiguous
		}
		return node, nil
	}
	return graph.Start, nil
}
