// Package weatherdesk describes the three agents of lesson 14's program: a
// supervisor, a forecaster and an alerter. supervisor.Desk puts them together.
//
// Role: example.
package weatherdesk

import (
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
)

// The system prompts of the supervisor and of its alerter.
const (
	System = "You run a weather desk. Hand each job to the right agent, and report what it says. " +
		"An agent sees only your request, so put all that it needs there."
	AlerterSystem = "You send storm alerts, one for each city that you are given. Say which went out and which did not."
)

// Forecaster returns lesson 04's agent.
func Forecaster(model llm.Model) (agent.Config, error) { return forecaster.Config(model) }

// Alerter returns an agent whose one tool is the storm alert, behind an approval.
func Alerter(model llm.Model, send alert.Sender) agent.Config {
	return agent.Config{Model: model, System: AlerterSystem, Tools: []tool.Tool{approval.Require(alert.Tool(send))}}
}
