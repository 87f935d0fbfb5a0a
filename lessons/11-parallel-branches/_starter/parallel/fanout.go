package parallel

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
)

// FanOut returns an edge that runs node once for each of the inputs that it
// finds in the state, in their order, equal ones included. With no inputs it
// leads nowhere. It fails if Send does.
func FanOut[S, U, I any](node string, inputs func(S) []I) graph.Edge[S, U] {
	// TODO: say where the edge can lead, and pick one task for each input.
	return graph.Edge[S, U]{Pick: func(S, U) ([]graph.Task, error) {
		return nil, exercise.Unsolved("11.3")
	}}
}

// Worker returns a node for FanOut to lead to. The node calls work with the
// state and its own task's input. If Input fails, so does the node, and work
// does not run.
func Worker[S, U, I any](work func(ctx context.Context, state S, input I) (U, error)) graph.Node[S, U] {
	return func(ctx context.Context, state S) (U, error) {
		// TODO: hand work the input of the task that is running.
		var none U
		return none, exercise.Unsolved("11.3")
	}
}
