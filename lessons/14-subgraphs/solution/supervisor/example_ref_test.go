package supervisor_test

import (
	"context"
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/supervisor"
)

func ExampleNew() {
	// Two functions stand in for the models.
	poet := func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		fmt.Println("The poet's model sees:")
		fmt.Println(message.Transcript(request.Messages))
		return message.AI("Grey rain on the fjord."), nil
	}
	boss := func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		if len(request.Messages) == 1 {
			return message.AI("", message.NewToolCall("call_1", "ask_poet", `{"request":"One line about Oslo."}`)), nil
		}
		fmt.Println("Then the supervisor's model sees:")
		fmt.Println(message.Transcript(request.Messages))
		return message.AI("Here is your poem."), nil
	}

	g, _ := supervisor.New(agent.Config{Model: boss},
		supervisor.Member{Name: "poet", Description: "Ask for a poem.", Config: agent.Config{Model: poet}})
	_, _ = g.Start(chat.Add(message.Human("I live in Oslo. Cheer me up."))).Final(context.Background())
	// Output:
	// The poet's model sees:
	// human  One line about Oslo.
	// Then the supervisor's model sees:
	// human  I live in Oslo. Cheer me up.
	// ai     call_1 ask_poet {"request":"One line about Oslo."}
	// tool   call_1 Grey rain on the fjord.
}
