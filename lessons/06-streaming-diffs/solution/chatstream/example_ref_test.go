package chatstream_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chatstream"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

func ExampleStreamChat() {
	model := func(context.Context, llm.Request) (message.AIMessage, error) { return message.AI("Sunny."), nil }
	g, err := agent.Compile(agent.Config{Model: model})
	if err != nil {
		log.Fatal(err)
	}
	thread := conversation.In(g, new(store.Memory), "trip")
	input := []message.SerializedMessage{{Type: message.TypeHuman, Content: message.Text("Rain?")}}
	for event, err := range chatstream.StreamChat(context.Background(), thread, input, stream.Updates) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.Node, "wrote", event.Update.Messages[0].Text())
	}
	// Output: model wrote Sunny.
}
