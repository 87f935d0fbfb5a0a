package main

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/shared/mock"
)

// The lesson's text quotes this.
func Example_firstCall() {
	ctx := context.Background()
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mock.New(mock.Options{}).HTTPClient()})
	history := []message.BaseMessage{message.Human("My name is Ada.")}
	reply, err := client.Reply(ctx, llm.Request{Messages: history})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text())
	fmt.Println(reply.FinishReason, reply.Usage.TotalTokens)
	// Output:
	// Ice to meet you, Ada!
	// stop 14
}
