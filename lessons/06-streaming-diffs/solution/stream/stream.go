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
	"context"
	"encoding/json"
	"iter"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Mode is a sort of event. Combine modes with |.
type Mode uint8

// The sorts of event.
const (
	Updates  Mode = 1 << iota // what one node changed
	Values                    // the whole state after a step
	Tokens                    // a piece of a model's text
	Progress                  // a word from a node or tool that is still working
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
}

// Events runs run and yields its events of the given modes. If the run fails,
// that error comes last, after the updates of the tasks that did finish.
func Events[S, U any](ctx context.Context, run graph.Run[S, U], modes Mode) iter.Seq2[Event[S, U], error] {
	return Relay(ctx, func(ctx context.Context, send func(Event[S, U]) bool) (err error) {
		defer graph.Catch(&err) // nobody else could, on this goroutine
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		ctx = listen(ctx, modes, func(s signal) {
			if !send(Event[S, U]{Mode: s.mode, Node: s.node, Text: s.text, Checkpoint: s.checkpoint, Path: s.path, Data: s.data}) {
				cancel() // Relay may be a moment later, and the node is about to look at ctx
			}
		})
		first := true
		for step, failure := range run(ctx) {
			for _, event := range eventsOf(step, modes, first, failure) {
				if !send(event) {
					return nil
				}
			}
			if failure != nil {
				return failure
			}
			first = false
		}
		return nil
	})
}

func eventsOf[S, U any](step graph.Step[S, U], modes Mode, first bool, failure error) []Event[S, U] {
	var events []Event[S, U]
	if modes&Updates != 0 {
		events = UpdatesOf(step)
	}
	if modes&Values != 0 && failure == nil {
		if value, ok := ValueOf(step, first); ok {
			events = append(events, value)
		}
	}
	return events
}

// IsEmpty reports whether update says that it changes nothing, with a method
// Empty. An update of a type that has no such method is never empty.
func IsEmpty[U any](update U) bool {
	u, ok := any(update).(interface{ Empty() bool })
	return ok && u.Empty()
}
