// Package layer builds an agent from a list of layers.
//
// A [Layer] is one feature of an agent, such as a context window or approval.
// It may offer tools, add to the system prompt, wrap each call of the model or
// of a tool, and act before and after a turn. [Build] draws the graph, so no
// layer touches a builder. The first layer of the list is the outermost: it sees
// a request first, and the reply last.
//
// The calls of one reply run in the model's order, and each sees the state that
// the earlier ones left. Only neighbours that are read-only overlap. While a
// wrapper waits for a person, no later call starts.
//
// One agent serves many threads at once. So a layer keeps what it knows of a
// thread in a [Saved], and never in a variable.
//
// Role: runtime.
package layer

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
)

// Layer is one feature of an agent. Only Name is required.
type Layer struct {
	// Name tells this layer from the others of its list.
	Name string
	// Inside names layers that must come before this one, if the list has them.
	Inside []string
	// Check may refuse the agent when it is built. The Tools of config include
	// the Tools of every layer.
	Check func(config agent.Config) error

	// Tools are offered at every step.
	Tools []Tool
	// ToolsFor returns more tools, for one step. It is asked before each call of
	// the model, and again before each call of a tool.
	ToolsFor func(ctx context.Context, state chat.State) ([]Tool, error)
	// Prompt returns text to add to the system prompt of one step.
	Prompt func(ctx context.Context, state chat.State) (string, error)

	// WrapModel stands round each call of the model. It may pass a changed request
	// to next, change the reply, and call next once, several times or not at all.
	WrapModel func(ctx context.Context, request Request, next Model) (message.AIMessage, error)
	// WrapCall does the same for each tool call, even one that cannot run. Its
	// error stops the run. To tell the model instead, return call.Failure.
	WrapCall func(ctx context.Context, call Call, next Handler) (Result, error)

	// BeforeTurn runs once for each new input, outermost layer first. If its
	// update ends with an AI message, that is the turn's answer: see Refuse.
	BeforeTurn Hook
	// AfterModel runs after each reply, innermost layer first, and its update is
	// saved with the reply. A call that it answers is not run.
	AfterModel Hook
	// AfterTurn runs when a turn has its answer, innermost layer first. It does
	// not run after a failure or a pause.
	AfterTurn Hook
	// Done says whether the turn has its answer, once no call is open. Without
	// it, that is when the model spoke last. Only one layer of a list may set it.
	Done func(state chat.State) bool
}

// Hook acts on the state, as a node does. It sees the updates of the hooks that
// ran before it.
type Hook = chat.Node

// Request is one call of the model, as a wrapper sees it. Its slices are shared,
// so change a copy of them.
type Request struct {
	llm.Request
	State chat.State // the thread's state, before this step
}

// Model is the rest of a chain: the layers further in, and then the model.
type Model func(ctx context.Context, request Request) (message.AIMessage, error)

// Handler is the rest of a chain: the layers further in, and then the tool.
type Handler func(ctx context.Context, call Call) (Result, error)
