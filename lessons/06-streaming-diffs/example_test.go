package main_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/mock"
)

// A whole agent: a model, two tools, a saved thread and streamed diffs.
func Example() {
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mock.New(mock.Options{}).HTTPClient()})
	g, err := agent.Compile(agent.Config{Model: chunks.Model(client), System: "Answer in puns.", Tools: []tool.Tool{
		tool.Must(tool.New("get_user_location", "Find the user.", forecaster.UserLocation)),
		tool.Must(tool.New("get_weather_for_location", "Report a city's weather.", forecaster.Weather)),
	}})
	if err != nil {
		log.Fatal(err)
	}
	thread := conversation.In(g, new(store.Memory), "a")
	run := thread.Start(chat.Add(message.Human("what is the weather outside?")))
	for event, err := range stream.Events(forecaster.WithUser(context.Background(), "1"), run, stream.Updates) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.Node+":", message.Transcript(event.Update.Messages))
	}
	// Output:
	// model: ai     call_1 get_user_location {}
	// tools: tool   call_1 Florida
	// model: ai     call_2 get_weather_for_location {"city":"Florida"}
	// tools: tool   call_2 It's always sunny in Florida!
	// model: ai     It's always sunny in Florida! That should brighten your day, no sun intended.
}
