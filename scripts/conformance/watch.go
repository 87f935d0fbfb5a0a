package conformance

import (
	"context"
	"errors"
	"iter"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/errkind"
)

// watched is all that a run showed.
type watched[S, U any] struct {
	events []numbered[S, U]
	state  S
	err    error
}

// numbered is an event, and a number that only the events of its step share.
type numbered[S, U any] struct {
	stream.Event[S, U]
	step int
}

// watch takes run to its end, through lesson 06's streams if it may use them.
// The function nestedStep numbers the step that the subgraph at a path is on.
func watch[S, U any](ctx context.Context, run graph.Run[S, U], streams bool, nestedStep func([]graph.Task) int) watched[S, U] {
	var w watched[S, U]
	if !streams {
		w.state, w.err = run.Final(ctx)
		return w
	}
	steps := 0
	counted := func(ctx context.Context) iter.Seq2[graph.Step[S, U], error] {
		return func(yield func(graph.Step[S, U], error) bool) {
			for step, err := range run(ctx) {
				if steps, w.state = steps+1, step.State; !yield(step, err) {
					return
				}
			}
		}
	}
	for event, err := range stream.Events(ctx, counted, stream.Updates|stream.Values|stream.Nested) {
		switch {
		case err != nil:
			w.err = err
		case event.Mode == stream.Nested:
			w.events = append(w.events, numbered[S, U]{event, nestedStep(event.Path)})
		default:
			w.events = append(w.events, numbered[S, U]{event, steps})
		}
	}
	return w
}

var errFailOp = errors.New("failed on purpose")

// failureOf returns err as the cases see it. A pause is no error to them.
func failureOf(err error) *failure {
	switch {
	case err == nil || interrupt.Paused(err):
		return nil
	case errors.Is(err, errFailOp):
		return &failure{"node_failed", err.Error()}
	default:
		return &failure{errkind.Of(err), err.Error()}
	}
}
