package provider_test

import (
	"context"
	"fmt"
	"net/http"

	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
)

func ExampleNew() {
	server := mock.New(mock.Options{Script: []mock.Reply{{Content: "Sunny."}}})
	model := provider.New(provider.Config{
		BaseURL:         mock.BaseURL,
		Model:           "mock",
		HTTP:            server.HTTPClient(),
		Temperature:     new(0.2),
		MaxTokens:       2000,
		ReasoningEffort: "low",
		Header:          &http.Header{"X-Title": {"My agent"}},
		ExtraBody:       &map[string]any{"top_k": 20},
	})
	reply, err := model(context.Background(), question)
	fmt.Println(reply.Text(), err)
	// Output: Sunny. <nil>
}

func ExampleClassify() {
	fmt.Println(provider.Classify(provider.Failure{Status: 429, Message: "Slow down."}))
	fmt.Println(provider.Classify(provider.Failure{Status: 429, Code: "insufficient_quota"}))
	fmt.Println(provider.Classify(provider.Failure{Status: 200, Code: "401"}))
	fmt.Println(provider.Classify(provider.Failure{Status: 500, Message: "prompt is too long"}))
	// Output:
	// rate_limit
	// quota
	// auth
	// context_length
}

func ExampleJoinCalls() {
	calls := provider.JoinCalls([]provider.Fragment{
		{Index: new(0), ID: "a", Name: "weather", Arguments: `{"city":`},
		{Index: new(0), Arguments: `"Oslo"}`},
		{Index: new(0), ID: "b", Name: "weather", Arguments: `{"city":`},
		{Arguments: `"Li`},
		{ID: "b", Name: "weather", Arguments: `ma"}`},
	})
	for _, call := range calls {
		fmt.Println(call.ID, call.Name, string(call.Args))
	}
	// Output:
	// a weather {"city":"Oslo"}
	// b weather {"city":"Lima"}
}

func ExampleFinish() {
	draft := provider.Draft{Content: "<think>They want a pun.</think>\nSun-sational!"}
	_, err := provider.Finish(draft)
	fmt.Println(errkind.Of(err))

	draft.FinishReason = "stop"
	reply, _ := provider.Finish(draft)
	fmt.Printf("text %q, reasoning %q\n", reply.Text(), reply.Reasoning)
	// Output:
	// truncated
	// text "Sun-sational!", reasoning "They want a pun."
}
