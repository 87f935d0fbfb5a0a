package checkpoint_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// Each run on a thread carries on from the last. Here the state is a bill.
func Example() {
	b := graph.New(func(total, add int) (int, error) { return total + add, nil })
	b.AddNode("tip", func(context.Context, int) (int, error) { return 1, nil })
	b.AddEdge(graph.Start, "tip")
	g, err := b.Compile()
	if err != nil {
		log.Fatal(err)
	}

	thread := checkpoint.Thread[int, int]{Graph: g, Store: new(store.Memory), ID: "table 4"}
	for _, price := range []int{10, 20} {
		total, err := thread.Start(price).Final(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(total)
	}
	// Output:
	// 11
	// 32
}
