package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/exercise"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

// trial is one way in which a server can surprise a client.
type trial struct {
	dialect, about string
	script         []mock.Reply
}

func weatherIn(arguments string) mock.Call { return mock.Call{Name: "weather", Arguments: arguments} }

var trials = []trial{
	{"ollama", "two calls, both with index 0", []mock.Reply{
		{ToolCalls: []mock.Call{weatherIn(`{"city":"Oslo"}`), weatherIn(`{"city":"Lima"}`)}},
	}},
	{"mistral", "content as a list, not a string", []mock.Reply{{Reasoning: "Keep it short.", Content: "Sunny."}}},
	{"minimax", "reasoning inside the text", []mock.Reply{{Reasoning: "They want a pun.", Content: "Sun-sational!"}}},
	{"openai", "the token limit cuts a reply off", []mock.Reply{{Content: "It is safe to sail, unless", FinishReason: "length"}}},
	{"openai", "a 429 that passes", []mock.Reply{
		{Status: http.StatusTooManyRequests, Error: "Slow down.", Headers: map[string]string{"Retry-After-Ms": "20"}},
		{Content: "Worth the wait."},
	}},
	{"minimax", "no credit left, said inside a 200", []mock.Reply{{Status: http.StatusPaymentRequired, Error: "No credit."}}},
}

// untidied returns lesson 02's client with package tidy switched off: only a
// client that wire.New returns asks for it.
func untidied(config wire.Config) *wire.Client {
	return &wire.Client{API: wire.New(config).API, Model: config.Model}
}

// compare sends the same bytes to the model of -naive and to this lesson's.
func compare(ctx context.Context, s *program.Session) error {
	request := llm.Request{Messages: []message.BaseMessage{message.Human("What is the weather?")}}
	for i, t := range trials {
		server := func() *http.Client {
			return mock.New(mock.Options{Dialect: t.dialect, Script: t.script, RepeatLast: true}).HTTPClient()
		}
		plain := chunks.Model(untidied(wire.Config{BaseURL: mock.BaseURL, Model: "forecaster", HTTP: server()}))
		yours := provider.New(provider.Config{BaseURL: mock.BaseURL, Model: "forecaster", HTTP: server()})
		if i > 0 {
			s.Println()
		}
		s.Printf("%s: %s\n", t.dialect, t.about)
		for j, model := range []llm.Model{plain, yours} {
			reply, err := model(ctx, request)
			if errors.Is(err, exercise.ErrUnsolved) || errors.Is(err, context.Canceled) {
				return err
			}
			s.Printf("  %-6s %s\n", []string{"naive", "yours"}[j], term.Clip(outcome(reply, err), 90))
		}
	}
	return nil
}

func outcome(reply message.AIMessage, err error) string {
	if err != nil {
		return "error: " + term.Line(err.Error())
	}
	var parts []string
	if reply.Text() != "" {
		parts = append(parts, fmt.Sprintf("says %q", reply.Text()))
	}
	if reply.Reasoning != "" {
		parts = append(parts, fmt.Sprintf("thinks %q", reply.Reasoning))
	}
	for _, call := range reply.ToolCalls {
		parts = append(parts, fmt.Sprintf("calls %s %s", call.Name, cmp.Or(call.InvalidArgs, string(call.Args))))
	}
	return strings.Join(parts, ", ")
}
