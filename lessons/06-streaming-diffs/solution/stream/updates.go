package stream

import "example.com/agent-workbook/lessons/03-graph-loop/solution/graph"

// UpdatesOf returns an Updates event for each write of step, in order, with the
// write's node and update and the step's Checkpoint. A node that changed nothing
// has one too: it did run.
//
// The reader knows two sorts of write, so they get no event: the run's input,
// a write from graph.Start, and a Restored write, which an earlier run reported.
func UpdatesOf[S, U any](step graph.Step[S, U]) []Event[S, U] {
	var events []Event[S, U]
	for _, write := range step.Writes {
		if write.Node != graph.Start && !write.Restored {
			events = append(events, Event[S, U]{Mode: Updates, Node: write.Node, Update: write.Update, Checkpoint: step.Checkpoint})
		}
	}
	return events
}
