package observe_test

import (
	"context"
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/09-real-providers/solution/observe"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
)

func ExampleWith() {
	busy := mock.Reply{Status: 429, Headers: map[string]string{"Retry-After-Ms": "0.001"}}
	server := mock.New(mock.Options{Script: []mock.Reply{busy, {Content: "Sunny."}}})
	model := provider.New(provider.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: server.HTTPClient()})

	ctx := observe.With(context.Background(), func(a observe.Attempt) {
		if a.Err != nil {
			fmt.Printf("request %d: status %d, %s\n", a.Number, a.Status, errkind.Of(a.Err))
			return
		}
		fmt.Printf("request %d: status %d, %d tokens\n", a.Number, a.Status, a.Usage.TotalTokens)
	})
	reply, err := model(ctx, llm.Request{Messages: []message.BaseMessage{message.Human("Weather?")}})
	fmt.Println(reply.Text(), err)
	// Output:
	// request 1: status 429, rate_limit
	// request 2: status 200, 8 tokens
	// Sunny. <nil>
}
