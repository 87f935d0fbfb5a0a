// Package demo is what the lessons' programs share from here on: a model for
// a program's endpoint, the forecaster on that model, and a view of each
// request. The runtime does not need it.
//
//	g, err := demo.Forecaster(demo.ShowRequests(s.Out, demo.Model(s.Endpoint)))
//
// Role: example.
package demo

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/shared/program"
)

// Client returns a client for the server that a program was pointed at.
func Client(endpoint program.Endpoint) *wire.Client { return wire.New(endpoint.Config()) }

// Model returns the model at endpoint, which sends whole replies.
func Model(endpoint program.Endpoint) llm.Model { return Client(endpoint).Ask }

// Forecaster returns the forecaster's graph, with model as its model. Run it
// under a context from forecaster.WithUser.
func Forecaster(model llm.Model) (*chat.Graph, error) {
	config, err := forecaster.Config(model)
	if err != nil {
		return nil, err
	}
	return agent.Compile(config)
}

// ShowRequests returns model, wrapped so that it prints each request to out,
// numbered, before sending it. An empty line follows each.
func ShowRequests(out io.Writer, model llm.Model) llm.Model {
	var sent atomic.Int64
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		fmt.Fprintf(out, "Request %d: %s\n%s\n", sent.Add(1), Summary(request), draw.Messages(request.Messages, "  "))
		return model(ctx, request)
	}
}

// Summary says on one line how many messages a request has, and which tools.
func Summary(request llm.Request) string {
	summary := fmt.Sprintf("%d messages", len(request.Messages))
	if len(request.Messages) == 1 {
		summary = "1 message"
	}
	if len(request.Tools) == 0 {
		return summary
	}
	names := make([]string, len(request.Tools))
	for i, spec := range request.Tools {
		names[i] = spec.Name
	}
	return summary + ", offering " + strings.Join(names, ", ")
}
