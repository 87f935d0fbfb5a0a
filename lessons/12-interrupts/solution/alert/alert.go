// Package alert gives the forecaster its first tool that cannot be undone: a
// storm alert, which goes out only once a person has approved it.
//
// Role: example.
package alert

import (
	"context"
	"errors"
	"strings"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
	"example.com/agent-workbook/lessons/12-interrupts/solution/notice"
)

// Name is what the model calls the tool.
const Name = "send_storm_alert"

// Alert is the tool's arguments.
type Alert = notice.Alert

// Sender delivers an alert.
type Sender = notice.Sender

// Tool returns the tool that hands alerts to send. It asks nobody first.
func Tool(send Sender) tool.Tool {
	return tool.Must(tool.New(Name, "Send a storm alert to everyone in one city. It cannot be called back.",
		func(ctx context.Context, alert Alert) (string, error) {
			if strings.TrimSpace(alert.City) == "" || strings.TrimSpace(alert.Message) == "" {
				return "", errors.New("an alert needs a city and a message, so this one was not sent")
			}
			if err := send(ctx, alert); err != nil {
				return "", err
			}
			return "The alert went out to " + alert.City + ".", nil
		}))
}

// Config returns the forecaster with one more tool: Tool, behind
// approval.Require. An agent that is drawn from it needs percall.Split.
func Config(model llm.Model, send Sender) (agent.Config, error) {
	config, err := forecaster.Config(model)
	config.Tools = append(config.Tools, approval.Require(Tool(send)))
	return config, err
}

// Forecaster draws the agent of Config, with a task for each call.
func Forecaster(model llm.Model, send Sender) (*chat.Builder, error) {
	config, err := Config(model, send)
	if err != nil {
		return nil, err
	}
	b, err := agent.New(config)
	if err != nil {
		return nil, err
	}
	percall.Split(b, percall.DefaultLimit)
	return b, nil
}
