package chunks_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/mock"
)

func ExampleModel() {
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mock.New(mock.Options{}).HTTPClient()})
	g, err := agent.Compile(agent.Config{Model: chunks.Model(client)})
	if err != nil {
		log.Fatal(err)
	}
	run := g.Start(chat.Add(message.Human("My name is Ada")))
	for event, err := range stream.Events(context.Background(), run, stream.Tokens) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("[%s]", event.Text)
	}
	// Output: [Ice][ to][ meet][ you,][ Ada!]
}
