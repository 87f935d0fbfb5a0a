package main

import (
	"context"
	"fmt"

	"github.com/cloudwego/eino/compose"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
)

const (
	branches = 100
	// Branch i gives i, and the join doubles their sum.
	joined = branches * (branches - 1)
)

// fanOut runs 100 nodes at once, and then one that waits for them all.
func fanOut(p plan) (outcome, error) { return race(p, "fan-out", 1, 2, ourFanOut, einoFanOut) }

func ourFanOut() (func() error, error) {
	b := graph.New(add)
	b.Execute = parallel.Execute[int, int](branches)
	var names []string
	for i := range branches {
		name := fmt.Sprint("branch", i)
		b.AddNode(name, func(context.Context, int) (int, error) { return i, nil })
		names = append(names, name)
	}
	b.AddEdge(graph.Start, names...)
	b.AddNode("join", func(_ context.Context, sum int) (int, error) { return sum, nil })
	parallel.Join(b, names, "join")
	g, err := b.Compile()
	return func() error {
		n, err := g.Start(0).Final(context.Background())
		return expect(joined, n, err)
	}, err
}

// sum has a merge function, which is eino's reducer, and quicker than its maps.
type sum int

func init() {
	compose.RegisterValuesMergeFunc(func(values []sum) (total sum, _ error) {
		for _, value := range values {
			total += value
		}
		return total, nil
	})
}

func einoFanOut() (func() error, error) {
	ctx := context.Background()
	b := compose.NewGraph[sum, sum]()
	_ = b.AddLambdaNode("join", compose.InvokableLambda(func(_ context.Context, total sum) (sum, error) { return 2 * total, nil }))
	for i := range branches {
		name := fmt.Sprint("branch", i)
		_ = b.AddLambdaNode(name, compose.InvokableLambda(func(context.Context, sum) (sum, error) { return sum(i), nil }))
		_ = b.AddEdge(compose.START, name)
		_ = b.AddEdge(name, "join")
	}
	_ = b.AddEdge("join", compose.END)
	g, err := b.Compile(ctx) // in steps, as ours runs; its AllPredecessor mode is slower here
	return func() error {
		n, err := g.Invoke(ctx, 0)
		return expect(joined, n, err)
	}, err
}
