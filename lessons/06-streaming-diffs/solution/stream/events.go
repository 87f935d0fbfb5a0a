package stream

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Events runs run and yields its events of the given modes. Nothing runs until
// the reader starts its loop, and nothing is left running when that loop ends.
//
// Each step gives its UpdatesOf and then its ValueOf. If the run fails, that
// error comes last, after the updates of the step that came with it. That step
// gives no value. A panic in the run becomes the error that graph.Catch makes.
//
// The run's context is a child of ctx that carries a sink, so that what nodes send
// reaches the reader at once, from any goroutine. If the reader leaves at such an
// event, that context has ended by the time the node goes on.
func Events[S, U any](ctx context.Context, run graph.Run[S, U], modes Mode) iter.Seq2[Event[S, U], error] {
	return Relay(ctx, func(ctx context.Context, send func(Event[S, U]) bool) (err error) {
		defer graph.Catch(&err) // this is Relay's goroutine, where a panic would end the process
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		ctx = listen(ctx, modes, func(s signal) {
			if !send(Event[S, U]{}.from(s)) {
				cancel() // Relay cancels too, but perhaps only after the node has looked at ctx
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
