package agent_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/mock"
)

// A model with two tools. For a real server, give wire.New its URL and key.
func Example() {
	type city struct {
		Name string `json:"city" jsonschema:"the city's name in English"`
	}
	type report struct {
		Celsius int `json:"celsius"`
	}
	locate := tool.Must(tool.New("get_location", "Find out where the user is.",
		func(context.Context, struct{}) (string, error) { return "Bergen", nil }))
	measure := tool.Must(tool.New("get_weather", "Report the weather in one city.",
		func(_ context.Context, c city) (report, error) { return report{Celsius: len(c.Name)}, nil }))

	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mock.New(mock.Options{}).HTTPClient()})
	g, err := agent.Compile(agent.Config{Model: client.Ask, System: "Be brief.", Tools: []tool.Tool{locate, measure}})
	if err != nil {
		log.Fatal(err)
	}
	state, err := g.Start(chat.Add(message.Human("What is the weather outside?"))).Final(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(message.Transcript(state.Messages))
	// Output:
	// human  What is the weather outside?
	// ai     call_1 get_location {}
	// tool   call_1 Bergen
	// ai     call_2 get_weather {"city":"Bergen"}
	// tool   call_2 {"celsius":6}
	// ai     {"celsius":6}. That is the news, weather you like it or not.
}
