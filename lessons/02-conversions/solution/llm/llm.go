// Package llm is all that the rest of the runtime knows about a model: a
// function from a request to a reply.
//
// No client library shows here. That keeps the graph and the agent free of
// any one provider, and lets a test stand in for a model with three lines.
//
// Role: runtime.
package llm

import (
	"context"
	"encoding/json"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/errkind"
)

// Model answers one request. It remembers nothing, so each request carries
// the whole conversation. It must not change the request's slices, and must be
// safe to call from several goroutines.
//
// To add to a model, wrap it in another: that is how later lessons retry and
// trim.
type Model func(ctx context.Context, request Request) (message.AIMessage, error)

// ErrEmpty means that a model's reply held nothing to use.
var ErrEmpty = errkind.New(errkind.Empty, "the model sent an empty reply: ask again, or try another model")

// Request is one call of a model. Only Messages is required.
type Request struct {
	Messages    []message.BaseMessage
	Temperature *float64    // nil leaves it to the server, which is not the same as 0
	MaxTokens   int         // the most that the reply may take; 0 for no bound
	Tools       []ToolSpec  // what the model may call: lesson 04
	ToolChoice  string      // "required" forces a call, "none" forbids one: lesson 07
	Format      *JSONFormat // the shape of the reply's text: lesson 07
}

// ToolSpec describes a tool to the model.
type ToolSpec struct {
	Name        string
	Description string
	Parameters  json.RawMessage // a JSON Schema for the arguments; nil if there are none
}

// JSONFormat asks for a reply whose text is JSON that fits a schema.
type JSONFormat struct {
	Name   string
	Schema json.RawMessage
	Strict bool
}
