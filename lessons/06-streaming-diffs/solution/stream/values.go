package stream

import (
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// ValueOf returns the Values event of step, with its State and Checkpoint, and
// whether to send it. The first step of a run is always sent, so that the reader
// knows where things start. A later one is sent unless all its updates are
// empty, as IsEmpty tells.
func ValueOf[S, U any](step graph.Step[S, U], first bool) (Event[S, U], bool) {
	changed := slices.ContainsFunc(step.Writes, func(write graph.Write[U]) bool { return !IsEmpty(write.Update) })
	return Event[S, U]{Mode: Values, State: step.State, Checkpoint: step.Checkpoint}, first || changed
}

// Rebuild is what a reader does to keep its own copy of the state. It returns
// state as it is after event: an update goes through reduce, a value replaces
// the state, and any other event leaves it alone.
func Rebuild[S, U any](reduce func(S, U) (S, error), state S, event Event[S, U]) (S, error) {
	switch event.Mode {
	case Updates:
		return reduce(state, event.Update)
	case Values:
		return event.State, nil
	default:
		return state, nil
	}
}
