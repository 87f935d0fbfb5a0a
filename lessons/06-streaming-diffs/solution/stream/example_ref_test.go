package stream_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

func ExampleEvents() {
	b := graph.New(func(sentence, word string) (string, error) { return sentence + word, nil })
	b.AddNode("guess", func(ctx context.Context, _ string) (string, error) {
		stream.Token(ctx, "sun")
		stream.Token(ctx, "ny")
		return "sunny", nil
	})
	b.AddEdge(graph.Start, "guess")
	b.AddEdge("guess", graph.End)
	g, err := b.Compile()
	if err != nil {
		log.Fatal(err)
	}
	for event, err := range stream.Events(context.Background(), g.Start("It is "), stream.Updates|stream.Values|stream.Tokens) {
		switch {
		case err != nil:
			log.Fatal(err)
		case event.Mode == stream.Tokens:
			fmt.Println("token ", event.Text)
		case event.Mode == stream.Updates:
			fmt.Println("update", event.Update)
		case event.Mode == stream.Values:
			fmt.Println("value ", strings.TrimSpace(event.State))
		}
	}
	// Output:
	// value  It is
	// token  sun
	// token  ny
	// update sunny
	// value  It is sunny
}
