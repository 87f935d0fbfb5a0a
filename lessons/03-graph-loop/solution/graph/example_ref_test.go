package graph_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// A graph that doubles a number until it has reached 10.
func Example() {
	b := graph.New(func(total, add int) (int, error) { return total + add, nil })
	b.AddNode("double", func(_ context.Context, total int) (int, error) { return total, nil })
	b.AddEdge(graph.Start, "double")
	b.AddRouter("double", func(total int) string {
		if total < 10 {
			return "double"
		}
		return graph.End
	}, "double", graph.End)
	g, err := b.Compile()
	if err != nil {
		log.Fatal(err)
	}

	for step, err := range g.Start(3)(context.Background()) {
		if err != nil {
			log.Fatal(err)
		}
		write := step.Writes[0]
		fmt.Printf("%s added %d, which makes %d\n", write.Node, write.Update, step.State)
	}
	// Output:
	// __start__ added 3, which makes 3
	// double added 3, which makes 6
	// double added 6, which makes 12
}
