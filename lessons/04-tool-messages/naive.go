package main

import (
	"context"
	"encoding/json"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/demo"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/shared/program"
)

// naive runs the calls of a reply, and pastes the results into a human
// message, which a server refuses. It uses none of this lesson's exercises.
func naive(ctx context.Context, s *program.Session) error {
	model := demo.ShowRequests(s.Out, demo.Model(s.Endpoint))
	request := llm.Request{
		Messages: chat.Messages{message.Human("What is the weather in Oslo and Lima?")},
		Tools: []llm.ToolSpec{{
			Name:        "get_weather_for_location",
			Description: "Report the weather in one city.",
			Parameters:  json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`),
		}},
	}
	reply, err := model(ctx, request)
	if err != nil {
		return err
	}
	pasted := "Here you are."
	for _, call := range reply.ToolCalls {
		var place forecaster.Place
		if err := json.Unmarshal(call.Args, &place); err != nil {
			return err
		}
		report, err := forecaster.Weather(ctx, place)
		if err != nil {
			return err
		}
		pasted += " " + report
	}
	request.Messages = append(request.Messages, reply, message.Human(pasted))
	if reply, err = model(ctx, request); err != nil {
		return err
	}
	s.Printf("This server let it pass.\n%s", draw.Messages(chat.Messages{reply}, "  "))
	s.Emit(chat.State{Messages: chat.Add(append(request.Messages, reply)...).Messages})
	return nil
}
