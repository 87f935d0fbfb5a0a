package stream

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// UpdatesOf returns an Updates event for each write of step, in order, with the
// write's node and update and the step's Checkpoint. A node that changed nothing
// has one too: it did run.
//
// The reader knows two sorts of write, so they get no event: the run's input,
// a write from graph.Start, and a Restored write, which an earlier run reported.
func UpdatesOf[S, U any](step graph.Step[S, U]) []Event[S, U] {
	// TODO: make an event of each write that is new to the reader.
	return nil
}
