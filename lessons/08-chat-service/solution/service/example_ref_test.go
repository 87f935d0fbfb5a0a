package service_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
)

func ExampleService_StreamChatResponse() {
	model := func(context.Context, llm.Request) (message.AIMessage, error) { return message.AI("Sunny."), nil }
	g, err := agent.Compile(agent.Config{Model: model})
	if err != nil {
		log.Fatal(err)
	}
	ctx, chats := context.Background(), service.InMemory(g)
	sent := []message.ChatMessage{{ID: "q1", Role: message.RoleUser, Content: "Rain?"}}
	for event, err := range chats.StreamChatResponse(ctx, "trip", sent) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.Name, event.Last)
	}
	// Output:
	// step false
	// update false
	// step false
	// done true
}
