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

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
)

// The system prompts of the supervisor and of its alerter.
const (
	System = "You run a weather desk. Hand each job to the right agent, and report what it says. " +
		"An agent sees only your request, so put all that it needs there."
	AlerterSystem = "You send storm alerts, one for each city that you are given. Say which went out and which did not."
)

// Member is one agent that a supervisor can ask.
type Member struct {
	Name        string
	Description string // tells the supervisor's model when to ask it
	Config      agent.Config
}

// Desk returns the weather desk: a supervisor with the tools ask_forecaster and
// ask_alerter. Only the alerter can reach send, and only with a person's approval.
func Desk(model llm.Model, send alert.Sender) (*chat.Graph, error) {
	forecasts, err := forecaster.Config(model)
	if err != nil {
		return nil, err
	}
	return New(agent.Config{Model: model, System: System},
		Member{"forecaster", "Ask for the weather in some cities, or where the user is.", forecasts},
		Member{"alerter", "Ask for a storm alert to be sent to some cities.", Alerter(model, send)})
}

// Alerter returns an agent whose one tool is the storm alert, behind an approval.
func Alerter(model llm.Model, send alert.Sender) agent.Config {
	return agent.Config{Model: model, System: AlerterSystem, Tools: []tool.Tool{approval.Require(alert.Tool(send))}}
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
