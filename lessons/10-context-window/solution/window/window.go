// Package window keeps an agent's requests within what its model can read.
//
// The thread keeps every message. Only the request shrinks: a summary stands in
// for the oldest turns, oversized tool results are shortened, and [Trim] drops
// what still does not fit. Sizes are estimates, so if the provider refuses a
// request all the same, [Limit] shrinks it further and tries again.
//
// Role: runtime.
package window

import (
	"context"
	"errors"
	"fmt"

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
	// Summarise keeps a running summary of old turns, and does not just drop them.
	Summarise bool
}

// New draws the agent that build makes of config, with its requests held to
// options. build is agent.New, structured.New[T], or a function like them.
func New(config agent.Config, options Options, build func(agent.Config) (*chat.Builder, error)) (*chat.Builder, error) {
	if config.Model == nil {
		return nil, errors.New("an agent needs a Model")
	}
	bare := llm.Request{Messages: []message.BaseMessage{message.System(config.System)}}
	for _, t := range config.Tools {
		bare.Tools = append(bare.Tools, t.Spec)
	}
	fixed := RequestTokens(bare)
	if options.Budget <= fixed {
		return nil, fmt.Errorf("%w: the system prompt and tools take %d tokens of a budget of %d, so raise it",
			ErrCannotFit, fixed, options.Budget)
	}
	keeper := summaryKeeper{model: config.Model, budget: options.Budget, room: options.Budget - fixed}
	limited := Limit(config.Model, options.Budget)
	if !options.Summarise {
		config.Model = limited
		return build(config)
	}

	// The node knows the summary, but only the model sees the finished request.
	config.Model = func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		summary, _ := ctx.Value(summaryKey{}).(*chat.Summary)
		request.Messages = WithSummary(request.Messages, keeper.beside(request, summary))
		return limited(ctx, request)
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
		return callModel(context.WithValue(ctx, summaryKey{}, state.Summary), state)
	}
	// A step of its own saves the summary, even if the reply then fails.
	b.AddNode(SummaryNode, keeper.update)
	delete(b.Edges, graph.Start)
	b.AddRouter(graph.Start, keeper.route, SummaryNode, agent.ModelNode)
	b.AddEdge(SummaryNode, agent.ModelNode)
	return b, nil
}

type summaryKey struct{}
