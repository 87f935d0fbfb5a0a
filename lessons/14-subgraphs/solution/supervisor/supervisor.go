// Package supervisor is an agent whose tools are other agents.
//
// The supervisor's model does no work itself. It writes a request, and an agent
// with a prompt and tools of its own carries that out in a conversation of its
// own. Only the answer comes back, so each model sees a short history and few tools.
//
// Role: runtime.
package supervisor

import (
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
)

// Member is one agent that a supervisor can ask.
type Member struct {
	Name        string
	Description string // tells the supervisor's model when to ask it
	Config      agent.Config
}

// New returns the agent of config with one more tool for each member. Every one
// of these agents has a task for each call.
func New(config agent.Config, members ...Member) (*chat.Graph, error) {
	config.Tools = slices.Clone(config.Tools)
	for _, member := range members {
		g, err := New(member.Config)
		if err != nil {
			return nil, fmt.Errorf("agent %s: %w", member.Name, err)
		}
		ask, err := AsTool(member.Name, member.Description, g)
		if err != nil {
			return nil, err
		}
		config.Tools = append(config.Tools, ask)
	}
	b, err := agent.New(config)
	if err != nil {
		return nil, err
	}
	percall.Split(b, percall.DefaultLimit)
	return b.Compile()
}
