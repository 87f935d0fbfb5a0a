package delta_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/delta"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

func Example() {
	model := func(ctx context.Context, _ llm.Request) (message.AIMessage, error) {
		_, reply := delta.Begin(ctx)
		reply.Reasoning("They want a greeting.")
		reply.Text("Hel")
		reply.Text("lo")
		return reply.End(message.AI("Hello")), nil
	}
	g, err := agent.Compile(agent.Config{Model: model})
	if err != nil {
		log.Fatal(err)
	}
	var streamedID string
	run := g.Start(chat.Add(message.Human("Hi")))
	for event, err := range stream.Events(context.Background(), run, delta.All|stream.Updates) {
		if err != nil {
			log.Fatal(err)
		}
		switch event.Mode {
		case delta.Reasoning:
			fmt.Println("reasoning:", event.Text)
		case stream.Tokens:
			fmt.Println("token:", event.Text)
			streamedID = event.MessageID
		case stream.Updates:
			fmt.Println("stored under the tokens' id:", event.Update.Messages[0].MessageID() == streamedID)
		}
	}
	// Output:
	// reasoning: They want a greeting.
	// token: Hel
	// token: lo
	// stored under the tokens' id: true
}
