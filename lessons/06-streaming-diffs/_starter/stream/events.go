package stream

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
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
	// TODO: bring the events of steps and the events from inside them into one
	// stream, in the order in which they happen. The sink is in sink.go.
	return func(yield func(Event[S, U], error) bool) { yield(Event[S, U]{}, exercise.Unsolved("6.7")) }
}
