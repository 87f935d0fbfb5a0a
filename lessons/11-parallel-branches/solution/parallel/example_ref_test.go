package parallel_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
)

// A fan-out looks up every city of the input at once, and a join waits for it
// and for the radar.
func Example() {
	type notes = []string
	b := graph.New(func(state, update notes) (notes, error) { return slices.Concat(state, update), nil })
	b.Execute = parallel.Execute[notes, notes](8)
	b.AddNode("forecast", parallel.Worker(func(_ context.Context, _ notes, city string) (notes, error) {
		return notes{"sunny in " + city}, nil
	}))
	b.AddNode("radar", func(context.Context, notes) (notes, error) { return notes{"no storms"}, nil })
	b.AddNode("report", func(context.Context, notes) (notes, error) { return notes{"that is all"}, nil })
	b.Connect(graph.Start, parallel.FanOut[notes, notes]("forecast", func(cities notes) []string { return cities }))
	b.AddEdge(graph.Start, "radar")
	parallel.Join(b, []string{"forecast", "radar"}, "report")
	g, _ := b.Compile()

	state, err := g.Start(notes{"Oslo", "Lima"}).Final(context.Background())
	fmt.Println(strings.Join(state, ", "), err)
	// Output: Oslo, Lima, no storms, sunny in Oslo, sunny in Lima, that is all <nil>
}
