package interrupt_test

import (
	"context"
	"encoding/json"
	"fmt"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
)

func Example() {
	b := graph.New(func(_, update string) (string, error) { return update, nil })
	b.AddNode("forecast", func(ctx context.Context, _ string) (string, error) {
		city, err := interrupt.Ask[string](ctx, "city", "Which city?")
		if err != nil {
			return "", err
		}
		return "Sunny in " + city, nil
	})
	b.AddEdge(graph.Start, "forecast")
	g, _ := b.Compile()
	thread := checkpoint.Thread[string, string]{Graph: g, Store: new(store.Memory), ID: "main"}
	ctx := context.Background()

	_, err := thread.Start("").Final(ctx)
	fmt.Println("paused:", interrupt.Paused(err))

	waiting, _ := interrupt.Pending(ctx, thread)
	fmt.Println("waiting:", waiting[0].ID, string(waiting[0].Value))

	answers := interrupt.Answers{waiting[0].ID: json.RawMessage(`"Oslo"`)}
	state, _ := interrupt.Resume(thread, answers).Final(ctx)
	fmt.Println("state:", state)
	// Output:
	// paused: true
	// waiting: 1.0/city "Which city?"
	// state: Sunny in Oslo
}
