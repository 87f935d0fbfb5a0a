package draft_test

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
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/08-chat-service/solution/draft"
	"example.com/agent-workbook/shared/mock"
)

func ExampleStreaming() {
	answer := mock.Reply{ToolCalls: []mock.Call{{Name: structured.ToolName, Arguments: `{"mood":"glad","text":"Sunny all day."}`}}}
	client := draft.Streaming(mock.New(mock.Options{Script: []mock.Reply{answer}}).HTTPClient(), "text")
	model := chunks.Model(wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: client}))
	b, err := structured.New[struct {
		Mood string `json:"mood"`
		Text string `json:"text"`
	}](agent.Config{Model: model})
	if err != nil {
		log.Fatal(err)
	}
	g, err := b.Compile()
	if err != nil {
		log.Fatal(err)
	}
	for event, err := range stream.Events(context.Background(), g.Start(chat.Add(message.Human("Rain?"))), stream.Tokens) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Print(event.Text)
	}
	// Output: Sunny all day.
}
