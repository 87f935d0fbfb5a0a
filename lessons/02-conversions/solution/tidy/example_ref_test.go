package tidy_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/tidy"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/shared/mock"
)

func ExampleKeep() {
	// This provider puts its reasoning in the text, between <think> and </think>.
	server := mock.New(mock.Options{Dialect: "minimax", Script: []mock.Reply{{Reasoning: "They want a pun.", Content: "Sun-sational!"}}})
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: server.HTTPClient()})
	reply, err := tidy.Keep(client.Reply)(context.Background(), llm.Request{Messages: []message.BaseMessage{message.Human("Weather?")}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q, after %q\n", reply.Text(), reply.Reasoning)
	// Output: "Sun-sational!", after "They want a pun."
}
