package layer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
)

// The nodes that an agent has beside agent.ModelNode and agent.ToolsNode, if a
// layer has such a hook.
const (
	BeforeTurnNode = "before_turn"
	AfterTurnNode  = "after_turn"
)

// fewestSteps keeps a low MaxRounds from cutting short a reply with many calls,
// each of which may take a step.
const fewestSteps = 1000

// stack is an agent's parts.
type stack struct {
	model  Model // the end of the chain
	system string
	layers []Layer
	fixed  toolset // the tools that every step has

	rounds int // the most tool rounds in a turn
	done   func(chat.State) bool
	end    string // what follows a turn's answer
}

// Build returns the agent of config inside layers, of which the first is the
// outermost. It refuses a list that cannot work, with an error that wraps
// graph.ErrInvalid and names the layer.
func Build(config agent.Config, layers ...Layer) (*chat.Graph, error) {
	s, err := newStack(config, slices.Clone(layers))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", graph.ErrInvalid, err)
	}
	b := graph.New(structured.Reduce)
	if s.has(afterTurn) {
		s.end = AfterTurnNode
		b.AddNode(AfterTurnNode, scoped(s.afterTurnNode))
		b.AddEdge(AfterTurnNode, graph.End)
	}
	if s.has(beforeTurn) {
		b.AddNode(BeforeTurnNode, scoped(s.beforeTurnNode))
		b.AddEdge(graph.Start, BeforeTurnNode)
		b.Connect(BeforeTurnNode, parallel.Goto[chat.State](s.admit, agent.ModelNode, s.end))
	} else {
		b.AddEdge(graph.Start, agent.ModelNode)
	}
	b.AddNode(agent.ModelNode, scoped(s.modelNode))
	b.AddNode(agent.ToolsNode, scoped(s.toolsNode))

	// A router sees only its own task's result, so s.plan chooses. These edges
	// are never taken: they show its choices to Check and in drawings.
	never := func(chat.Update) []graph.Task { return nil }
	b.Connect(agent.ModelNode, parallel.Goto[chat.State](never, agent.ToolsNode, agent.ModelNode, s.end))
	b.Connect(agent.ToolsNode, parallel.Goto[chat.State](never, agent.ToolsNode, agent.ModelNode, s.end))
	b.After = append(b.After, s.plan)
	b.Execute = execute

	config.LimitRounds(b)
	if config.MaxRounds > 0 {
		b.Limit = max(b.Limit, fewestSteps)
	}
	return b.Compile()
}

func newStack(config agent.Config, layers []Layer) (*stack, error) {
	switch {
	case config.Model == nil:
		return nil, errors.New("an agent needs a Model")
	case config.MaxRounds < 0:
		return nil, errors.New("an agent's MaxRounds cannot be negative")
	}
	box, err := tool.NewToolbox(config.Tools...)
	if err != nil {
		return nil, err
	}
	s := &stack{system: config.System, layers: layers, fixed: toolset{box: box}, done: modelSpokeLast, end: graph.End}
	s.rounds = config.RoundsLeft(nil)
	s.model = func(ctx context.Context, request Request) (message.AIMessage, error) {
		request.Messages = moveImages(request.Messages)
		return config.Model(ctx, request.Request)
	}
	for _, t := range config.Tools {
		s.fixed.tools = append(s.fixed.tools, Tool{Tool: t})
	}
	for i, l := range layers {
		if err := checkPlace(l, layers[:i]); err != nil {
			return nil, err
		}
		if s.fixed, err = s.fixed.with(l, l.Tools); err != nil {
			return nil, err
		}
		if l.Done != nil {
			s.done = l.Done
		}
	}
	config.Tools = s.fixed.plain()
	for _, l := range layers {
		if l.Check == nil {
			continue
		}
		if err := l.Check(config); err != nil {
			return nil, blame(l, err)
		}
	}
	return s, nil
}

// checkPlace says why l cannot come after the layers of outer.
func checkPlace(l Layer, outer []Layer) error {
	if l.Name == "" {
		return fmt.Errorf("layer %d has no Name", len(outer)+1)
	}
	for _, o := range outer {
		switch {
		case o.Name == l.Name:
			return fmt.Errorf("two layers are named %q: drop one, or give it another Name", l.Name)
		case o.Done != nil && l.Done != nil:
			return fmt.Errorf("layers %q and %q both say when a turn is done: keep one", o.Name, l.Name)
		case slices.Contains(o.Inside, l.Name):
			return fmt.Errorf("layer %q must be inside %q: put it later in the list", o.Name, l.Name)
		}
	}
	return nil
}

// blame returns err with the name of the layer that it came from.
func blame(l Layer, err error) error { return fmt.Errorf("layer %q: %w", l.Name, err) }
