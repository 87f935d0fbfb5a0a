// Package window keeps an agent's requests within what its model can read.
//
// The thread keeps every message. Only the request shrinks: a summary stands in
// for the oldest messages, oversized tool results are shortened, and [Trim] drops
// what still does not fit. Sizes are estimates, so if the provider refuses a
// request all the same, [Limit] shrinks it further and tries again.
//
// Role: runtime.
package window

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
)

// SummaryNode is the node that New adds to an agent that keeps a summary.
const SummaryNode = "summary"

// Options says how to keep requests small.
type Options struct {
	// Budget is the most tokens in one request, system prompt and tools included.
	// Set it below the model's context window, which must hold the reply too.
	Budget int
	// Summarise keeps a running summary of old turns, and of the early rounds of
	// a long one, and does not just drop them.
	Summarise bool
}

// New draws the agent that build makes of config, with its requests held to
// options. build is agent.New, structured.New[T], or a function like them.
func New(config agent.Config, options Options, build func(agent.Config) (*chat.Builder, error)) (*chat.Builder, error) {
	if config.Model == nil {
		return nil, errors.New("an agent needs a Model")
	}
	room, err := options.Room(config)
	if err != nil {
		return nil, err
	}
	model := config.Model
	if !options.Summarise {
		config.Model = Limit(model, options.Budget)
		return build(config)
	}

	// The node knows the summary, but only the model sees the finished request.
	config.Model = func(ctx context.Context, request llm.Request) (reply message.AIMessage, err error) {
		seen, inNode := ctx.Value(summaryKey{}).(*chat.State)
		if !inNode {
			seen = new(chat.State)
		}
		reply, seen.Summary, err = options.Ask(ctx, model, request, seen.Summary)
		return reply, err
	}
	b, err := build(config)
	if err != nil {
		return nil, err
	}
	callModel := b.Nodes[agent.ModelNode]
	if callModel == nil {
		return nil, fmt.Errorf("%w: a summary needs an agent with a node named %q", graph.ErrInvalid, agent.ModelNode)
	}
	b.Nodes[agent.ModelNode] = func(ctx context.Context, state chat.State) (chat.Update, error) {
		seen := state
		update, err := callModel(context.WithValue(ctx, summaryKey{}, &seen), state)
		if err == nil && seen.Summary != state.Summary {
			update.Summary = seen.Summary
		}
		return update, err
	}

	// A summary that is due when a turn begins has a step of its own.
	if b.Nodes[SummaryNode] != nil {
		return nil, fmt.Errorf("%w: two nodes are named %q", graph.ErrInvalid, SummaryNode)
	}
	keeper := summaryKeeper{model: model, budget: options.Budget, room: room, longest: max(room/4, MinResult)}
	for i, edge := range b.Edges[graph.Start] {
		if slices.Contains(edge.To, agent.ModelNode) {
			b.Edges[graph.Start][i] = keeper.detour(edge)
			b.Nodes[SummaryNode] = keeper.update
			b.Edges[SummaryNode] = []chat.Edge{{To: []string{agent.ModelNode}}}
		}
	}
	return b, nil
}

// Room returns what o.Budget leaves beside the system prompt and the tools of
// config. If that is nothing, the error wraps ErrCannotFit.
func (o Options) Room(config agent.Config) (int, error) {
	bare := llm.Request{Messages: []message.BaseMessage{message.System(config.System)}}
	for _, t := range config.Tools {
		bare.Tools = append(bare.Tools, t.Spec)
	}
	fixed := RequestTokens(bare)
	if o.Budget <= fixed {
		return 0, fmt.Errorf("%w: the system prompt and tools take %d tokens of a budget of %d, so raise it",
			ErrCannotFit, fixed, o.Budget)
	}
	return o.Budget - fixed, nil
}

type summaryKey struct{}
