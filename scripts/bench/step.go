package main

import (
	"context"

	"github.com/cloudwego/eino/compose"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

const loopSteps = 1000

// step counts to 1,000 in a loop of one node and one router.
func step(p plan) (outcome, error) {
	o, err := race(p, "step", loopSteps, 10, ourLoop, einoLoop)
	o.target += ", at most 12 allocations"
	o.met = o.met && o.rows[0].Allocs <= 12
	return o, err
}

func add(state, update int) (int, error) { return state + update, nil }

func ourLoop() (func() error, error) {
	b := graph.New(add)
	b.Limit = loopSteps
	b.AddNode("count", func(context.Context, int) (int, error) { return 1, nil })
	b.AddEdge(graph.Start, "count")
	b.AddRouter("count", func(n int) string {
		if n < loopSteps {
			return "count"
		}
		return graph.End
	}, "count", graph.End)
	g, err := b.Compile()
	return func() error {
		n, err := g.Start(0).Final(context.Background())
		return expect(loopSteps, n, err)
	}, err
}

func einoLoop() (func() error, error) {
	ctx := context.Background()
	b := compose.NewGraph[int, int]()
	// Compile reports what goes wrong in these.
	_ = b.AddLambdaNode("count", compose.InvokableLambda(func(_ context.Context, n int) (int, error) { return n + 1, nil }))
	_ = b.AddEdge(compose.START, "count")
	_ = b.AddBranch("count", compose.NewGraphBranch(func(_ context.Context, n int) (string, error) {
		if n < loopSteps {
			return "count", nil
		}
		return compose.END, nil
	}, map[string]bool{"count": true, compose.END: true}))
	g, err := b.Compile(ctx, compose.WithMaxRunSteps(loopSteps+1))
	return func() error {
		n, err := g.Invoke(ctx, 0)
		return expect(loopSteps, n, err)
	}, err
}
