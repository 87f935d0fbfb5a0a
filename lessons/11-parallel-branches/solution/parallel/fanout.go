package parallel

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// FanOut returns an edge that runs node once for each of the inputs that it
// finds in the state, in their order, equal ones included. With no inputs it
// leads nowhere. It fails if Send does.
func FanOut[S, U, I any](node string, inputs func(S) []I) graph.Edge[S, U] {
	return graph.Edge[S, U]{To: []string{node}, Pick: func(state S, _ U) ([]graph.Task, error) {
		var tasks []graph.Task
		for _, input := range inputs(state) {
			task, err := Send(node, input)
			if err != nil {
				return nil, err
			}
			tasks = append(tasks, task)
		}
		return tasks, nil
	}}
}

// Worker returns a node for FanOut to lead to. The node calls work with the
// state and its own task's input. If Input fails, so does the node, and work
// does not run.
func Worker[S, U, I any](work func(ctx context.Context, state S, input I) (U, error)) graph.Node[S, U] {
	return func(ctx context.Context, state S) (U, error) {
		input, err := Input[I](ctx)
		if err != nil {
			var none U
			return none, err
		}
		return work(ctx, state, input)
	}
}
