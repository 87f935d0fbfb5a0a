// Package layertest is the agent on which lesson 16's tests try their layers.
//
// Role: test support.
package layertest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
)

// Agent has a scripted model, a thread, and two tools that take a path: "read",
// which is read-only, and "edit". Each run builds it again, as a new process would.
type Agent struct {
	Config agent.Config
	Layers []layer.Layer
	Store  store.Store
	// Work, if set, is what each tool does after it has noted its call.
	Work func(ctx context.Context, name, path string) (string, error)

	t        testing.TB
	mu       sync.Mutex
	replies  []message.AIMessage
	requests []llm.Request
	notes    []string
}

// New returns an agent with these layers.
func New(t testing.TB, layers ...layer.Layer) *Agent {
	a := &Agent{Layers: layers, Store: new(store.Memory), t: t}
	a.Config = agent.Config{Model: a.reply, Tools: []tool.Tool{a.Tool("edit")}}
	return a
}

// Tool returns a tool that notes its call, as in "edit a.go".
func (a *Agent) Tool(name string) tool.Tool {
	type file struct {
		Path string `json:"path"`
	}
	return tool.Must(tool.New(name, "", func(ctx context.Context, f file) (string, error) {
		a.Note(name + " " + f.Path)
		if a.Work != nil {
			return a.Work(ctx, name, f.Path)
		}
		return name + " " + f.Path + " is done.", nil
	}))
}

// Calls returns a reply with a call for each text, such as "edit a.go". What
// follows the name is a path, unless it starts with "{": then it is the arguments.
func Calls(texts ...string) message.AIMessage {
	var reply message.AIMessage
	for i, text := range texts {
		name, args, _ := strings.Cut(text, " ")
		if !strings.HasPrefix(args, "{") {
			args = fmt.Sprintf(`{"path":%q}`, args)
		}
		reply.ToolCalls = append(reply.ToolCalls, message.NewToolCall(fmt.Sprint("call_", i+1), name, args))
	}
	return reply
}

// Script sets the model's next replies. After those it says "Done."
func (a *Agent) Script(replies ...message.AIMessage) { a.replies = replies }

func (a *Agent) reply(_ context.Context, request llm.Request) (message.AIMessage, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.requests = append(a.requests, request)
	if len(a.replies) == 0 {
		return message.AI("Done."), nil
	}
	reply := a.replies[0]
	a.replies = a.replies[1:]
	return reply, nil
}

// Requests returns what the model has been sent.
func (a *Agent) Requests() []llm.Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

// Note adds to the list of what has happened.
func (a *Agent) Note(text string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notes = append(a.notes, text)
}

// Notes returns what has happened so far, with commas between.
func (a *Agent) Notes() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return strings.Join(a.notes, ", ")
}

// Build builds the agent.
func (a *Agent) Build() (*chat.Graph, error) {
	return layer.Build(a.Config, append(slices.Clip(a.Layers), layer.ReadOnly(a.Tool("read")))...)
}

// Thread builds the agent, and returns its thread.
func (a *Agent) Thread() conversation.Thread {
	g, err := a.Build()
	if err != nil {
		a.t.Fatalf("Build refused the agent: %v", err)
	}
	return conversation.In(g, a.Store, "main")
}

// Turn runs a turn in which the model gives these replies.
func (a *Agent) Turn(replies ...message.AIMessage) (chat.State, error) {
	a.Script(replies...)
	return a.Thread().Start(chat.Add(message.Human("Go on."))).Final(a.t.Context())
}

// Questions returns the questions that are waiting.
func (a *Agent) Questions() []interrupt.Question {
	waiting, err := interrupt.Pending(a.t.Context(), a.Thread())
	if err != nil {
		a.t.Fatalf("The thread's questions cannot be read: %v", err)
	}
	return waiting
}

// Answer answers the one question that is waiting, and goes on.
func (a *Agent) Answer(answer string) (chat.State, error) {
	waiting := a.Questions()
	if len(waiting) != 1 {
		a.t.Fatalf("One question should be waiting, but %d are.", len(waiting))
	}
	return interrupt.Resume(a.Thread(), interrupt.Answers{waiting[0].ID: json.RawMessage(answer)}).Final(a.t.Context())
}

// Results returns the tool messages of state.
func Results(state chat.State) []message.ToolMessage {
	var results []message.ToolMessage
	for _, m := range state.Messages {
		if result, ok := m.(message.ToolMessage); ok {
			results = append(results, result)
		}
	}
	return results
}

// Outcomes returns "ok" or "failed" for each tool message of state, with spaces between.
func Outcomes(state chat.State) string {
	var words []string
	for _, result := range Results(state) {
		words = append(words, map[bool]string{false: "ok", true: "failed"}[result.IsError])
	}
	return strings.Join(words, " ")
}
