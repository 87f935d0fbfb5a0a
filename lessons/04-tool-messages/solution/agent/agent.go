// Package agent is a model that can use tools: a graph of two nodes in a cycle.
//
//	Start -> model -> End
//	          ^ |
//	          | v
//	         tools
//
// The model node asks the model. While its reply has calls without an answer,
// the tools node answers them and the model is asked again.
//
// Role: runtime.
package agent

import (
	"errors"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
)

// The names of an agent's two nodes.
const (
	ModelNode = "model"
	ToolsNode = "tools"
)

// Config is what an agent is made of.
type Config struct {
	Model  llm.Model
	System string // the system prompt, if any
	Tools  []tool.Tool

	// MaxRounds is how many replies of one turn may call tools: 50 if it is 0.
	// One more fails the run with an error that wraps graph.ErrStepLimit.
	MaxRounds int
}

// New draws an agent. It returns the builder and not the graph, so that later
// lessons can wrap its nodes, edges and reducer before they compile it.
func New(config Config) (*chat.Builder, error) {
	if config.Model == nil {
		return nil, errors.New("an agent needs a Model")
	}
	if config.MaxRounds < 0 {
		return nil, errors.New("an agent's MaxRounds cannot be negative")
	}
	box, err := tool.NewToolbox(config.Tools...)
	if err != nil {
		return nil, err
	}
	b := Cycle(CallModel(config.Model, config.System, box.Specs()), RunTools(box))
	config.LimitRounds(b)
	return b, nil
}

// Compile is New for an agent that needs nothing more.
func Compile(config Config) (*chat.Graph, error) {
	b, err := New(config)
	if err != nil {
		return nil, err
	}
	return b.Compile()
}
