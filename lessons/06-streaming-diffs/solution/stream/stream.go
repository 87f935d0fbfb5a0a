// Package stream reports a run while it happens, as a series of events.
//
// Updates and values come from the run's steps. Tokens and progress come from
// inside a step, from nodes that call [Token] and [Report] on their context.
//
// A stream is lazy: the run waits while the reader deals with an event. Leaving
// the loop cancels the run, and returns once the run has stopped. Ranging over a
// stream again runs it again.
//
// Role: runtime.
package stream

import (
	"encoding/json"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Mode is a sort of event. Combine modes with |.
type Mode uint8

// The sorts of event. Package delta has two more.
const (
	Updates  Mode = 1 << iota // what one node changed
	Values                    // the whole state after a step
	Tokens                    // a piece of a model's text
	Progress                  // a report from a node or tool that is still working
	Nested                    // an update inside a subgraph: lesson 14
)

// Event is one thing that happened in a run. Its Mode says which fields are set.
type Event[S, U any] struct {
	Mode   Mode
	Node   string // in all but Values
	Update U      // in Updates
	State  S      // in Values
	Text   string // in Tokens and Progress

	Checkpoint int64           // of the step, if it has one: in Updates, Values and Nested
	Path       []graph.Task    // the tasks that hold Node, outermost first: lesson 14
	Data       json.RawMessage // in Nested, the update, whose type is the subgraph's

	Task      graph.Task // the task that sent it: in all but Updates, Values and Nested
	MessageID string     // the id that the reply will be stored under: see package delta
	CallID    string     // in delta.Arguments, the call that Text is a fragment of
	Tool      string     // in delta.Arguments, the tool that is called
}

// IsEmpty reports whether update says that it changes nothing, with a method
// Empty. An update of a type that has no such method is never empty.
func IsEmpty[U any](update U) bool {
	u, ok := any(update).(interface{ Empty() bool })
	return ok && u.Empty()
}
