package main

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/supervisor"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/weatherdesk"
)

// naiveDesk is the lesson's opening mistake: a tool that just runs a graph.
func naiveDesk(model llm.Model, send alert.Sender) (*chat.Graph, error) {
	alerter, err := supervisor.New(weatherdesk.Alerter(model, send))
	if err != nil {
		return nil, err
	}
	ask := tool.Must(tool.New("ask_alerter", "Ask for a storm alert to be sent.", func(ctx context.Context, job supervisor.Job) (string, error) {
		state, err := alerter.Start(chat.Add(message.Human(job.Request))).Final(ctx)
		if err != nil {
			return "", err
		}
		return supervisor.Answer(state)
	}))
	return agent.Compile(agent.Config{Model: model, System: weatherdesk.System, Tools: []tool.Tool{ask}})
}
