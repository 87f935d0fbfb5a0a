package inspect_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/inspect"
)

func ExampleSteps() {
	model := func(context.Context, llm.Request) (message.AIMessage, error) { return message.AI("Sunny."), nil }
	g, err := agent.Compile(agent.Config{Model: model})
	if err != nil {
		log.Fatal(err)
	}
	ctx, thread := context.Background(), conversation.In(g, new(store.Memory), "trip")
	if _, err := thread.Start(chat.Add(message.Human("Rain?"))).Final(ctx); err != nil {
		log.Fatal(err)
	}
	steps, err := inspect.Steps(ctx, thread)
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range steps {
		fmt.Println(step.Checkpoint, step.Summary, "next:", step.Next)
	}
	// Output:
	// 1 Rain? next: [model]
	// 2 Sunny. next: []
}
