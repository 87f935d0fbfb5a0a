package timetravel_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
)

// A fork from checkpoint 2 leaves out the second input, which stays in the log.
func Example() {
	ctx := context.Background()
	b := graph.New(func(total, add int) (int, error) { return total + add, nil })
	b.AddNode("tip", func(context.Context, int) (int, error) { return 1, nil })
	b.AddEdge(graph.Start, "tip")
	g, err := b.Compile()
	if err != nil {
		log.Fatal(err)
	}

	thread := checkpoint.Thread[int, int]{Graph: g, Store: new(store.Memory), ID: "table 4"}
	for _, run := range []graph.Run[int, int]{thread.Start(10), thread.Start(500), timetravel.Fork(thread, 2, 20)} {
		if _, err := run.Final(ctx); err != nil {
			log.Fatal(err)
		}
	}
	history, err := timetravel.History(ctx, thread)
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range history {
		fmt.Printf("checkpoint %d, parent %d: wrote %d, state %d\n", entry.Checkpoint, entry.Parent, entry.Writes[0].Update, entry.State)
	}
	// Output:
	// checkpoint 1, parent 0: wrote 10, state 10
	// checkpoint 2, parent 1: wrote 1, state 11
	// checkpoint 3, parent 2: wrote 500, state 511
	// checkpoint 4, parent 3: wrote 1, state 512
	// checkpoint 5, parent 2: wrote 20, state 31
	// checkpoint 6, parent 5: wrote 1, state 32
}
