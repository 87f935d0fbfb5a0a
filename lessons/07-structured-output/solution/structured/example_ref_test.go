package structured_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
)

// A model whose first answer is bad, and whose second is good.
func Example() {
	type Report struct {
		City    string `json:"city"`
		Outlook string `json:"outlook,omitempty"`
	}
	answers, calls := []string{`{"outlook":"fog"}`, `{"city":"Oslo","outlook":"fog"}`}, 0
	model := func(context.Context, llm.Request) (message.AIMessage, error) {
		calls++
		return message.AI("", message.NewToolCall(fmt.Sprint("call_", calls), structured.ToolName, answers[calls-1])), nil
	}

	b, err := structured.New[Report](agent.Config{Model: model})
	if err != nil {
		log.Fatal(err)
	}
	g, err := b.Compile()
	if err != nil {
		log.Fatal(err)
	}
	state, err := g.Start(chat.Add(message.Human("Weather in Oslo?"))).Final(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(message.Transcript(state.Messages))
	answer, err := structured.Read[Report](state)
	fmt.Printf("%+v %v\n", answer, err)
	// Output:
	// human  Weather in Oslo?
	// ai     call_1 ResponseFormat {"outlook":"fog"}
	// tool   call_1 (failed) Error: required: missing properties: ["city"]. Answer again.
	// ai     call_2 ResponseFormat {"city":"Oslo","outlook":"fog"}
	// tool   call_2 Answer accepted.
	// {City:Oslo Outlook:fog} <nil>
}
