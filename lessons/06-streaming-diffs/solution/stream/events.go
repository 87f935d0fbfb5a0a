package stream

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Events runs run and yields its events of the given modes. If the run fails,
// that error comes last, after the updates of the tasks that did finish.
func Events[S, U any](ctx context.Context, run graph.Run[S, U], modes Mode) iter.Seq2[Event[S, U], error] {
	return Relay(ctx, func(ctx context.Context, send func(Event[S, U]) bool) (err error) {
		defer graph.Catch(&err) // nobody else could, on this goroutine
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		ctx = listen(ctx, modes, func(s signal) {
			if !send(Event[S, U]{}.from(s)) {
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
