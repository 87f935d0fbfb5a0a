package subgraph

import "example.com/agent-workbook/lessons/03-graph-loop/solution/graph"

// Shared is Node for a child whose state is of the parent's type. The child
// starts from the parent's state, and the parent gets just what the child changed.
//
// Only the caller knows S and U, so it supplies two functions. The function whole
// returns the update that turns an empty state into the given one. The function
// combine returns one update that has the effect of first and then second. The
// zero U must change nothing.
func Shared[S, U any](name string, g *graph.Graph[S, U], whole func(S) U, combine func(first, second U) U) graph.Node[S, U] {
	return Node(name, g, whole, func(result Result[S, U]) U {
		var changed U
		for _, update := range result.Updates {
			changed = combine(changed, update)
		}
		return changed
	})
}
