package subgraph_test

import (
	"context"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/subgraph"
)

// list is both a state and an update. The reducer appends.
type list = []string

// inTurn returns a graph that runs first and then second.
func inTurn(first, second graph.Node[list, list]) *graph.Graph[list, list] {
	b := graph.New(func(state, update list) (list, error) { return slices.Concat(state, update), nil })
	b.AddNode("first", first)
	b.AddNode("second", second)
	b.AddEdge(graph.Start, "first")
	b.AddEdge("first", "second")
	g, _ := b.Compile()
	return g
}

func adds(item string) graph.Node[list, list] {
	return func(context.Context, list) (list, error) { return list{item}, nil }
}

func ExampleCall() {
	child := inTurn(adds("sun"), adds("wind"))
	result, _ := subgraph.Call(context.Background(), "weather", child, list{"Oslo"})
	fmt.Println("State:  ", result.State)
	fmt.Println("Updates:", result.Updates)
	// Output:
	// State:   [Oslo sun wind]
	// Updates: [[sun] [wind]]
}

func ExampleShared() {
	whole := func(state list) list { return state }
	combine := func(first, second list) list { return slices.Concat(first, second) }

	child := inTurn(adds("b"), adds("c"))
	parent := inTurn(adds("a"), subgraph.Shared("child", child, whole, combine))
	fmt.Println(parent.Start(nil).Final(context.Background()))
	// Output: [a b c] <nil>
}
