package stream

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
)

// ValueOf returns the Values event of step, with its State and Checkpoint, and
// whether to send it. The first step of a run is always sent, so that the reader
// knows where things start. A later one is sent unless all its updates are
// empty, as IsEmpty tells.
func ValueOf[S, U any](step graph.Step[S, U], first bool) (Event[S, U], bool) {
	// TODO: make the event, and decide whether it is worth sending.
	return Event[S, U]{}, false
}

// Rebuild is what a reader does to keep its own copy of the state. It returns
// state as it is after event: an update goes through reduce, a value replaces
// the state, and any other event leaves it alone.
func Rebuild[S, U any](reduce func(S, U) (S, error), state S, event Event[S, U]) (S, error) {
	// TODO: treat each mode as the comment says.
	return state, exercise.Unsolved("6.2")
}
