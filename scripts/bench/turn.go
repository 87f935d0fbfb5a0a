package main

import (
	"context"
	"errors"

	"github.com/cloudwego/eino/components/model"
	einotool "github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
)

const (
	question = "what is the weather outside?"
	forecast = "It's always sunny in Florida! Sun-believable."
)

// turn is the forecaster's first turn: three replies and two tools.
func turn(p plan) (outcome, error) { return race(p, "turn", 1, 2, ourTurn, einoTurn) }

// instantReply is both sides' model. It builds on the last message, so the
// forecast is right only if each tool ran and each request was whole.
func instantReply(messages int, last string) (text, id, name, arguments string) {
	switch messages {
	case 2:
		return "", "call_1", "get_user_location", "{}"
	case 4:
		return "", "call_2", "get_weather_for_location", `{"city":"` + last + `"}`
	case 6:
		return last + " Sun-believable.", "", "", ""
	default:
		return "I did not expect this request.", "", "", ""
	}
}

func ourTurn() (func() error, error) {
	config, err := forecaster.Config(func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		text, id, name, arguments := instantReply(len(request.Messages), request.Messages[len(request.Messages)-1].Text())
		if id == "" {
			return message.AI(text), nil
		}
		return message.AI(text, message.NewToolCall(id, name, arguments)), nil
	})
	if err != nil {
		return nil, err
	}
	g, err := agent.Compile(config)
	ctx := forecaster.WithUser(context.Background(), "1")
	return func() error {
		state, err := g.Start(chat.Add(message.Human(question))).Final(ctx)
		if err != nil {
			return err
		}
		return expect(forecast, state.Messages[len(state.Messages)-1].Text(), nil)
	}, err
}

type einoModel struct{}

func (einoModel) Generate(_ context.Context, messages []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	text, id, name, arguments := instantReply(len(messages), messages[len(messages)-1].Content)
	if id == "" {
		return schema.AssistantMessage(text, nil), nil
	}
	return schema.AssistantMessage(text, []schema.ToolCall{{ID: id, Function: schema.FunctionCall{Name: name, Arguments: arguments}}}), nil
}

func (einoModel) Stream(context.Context, []*schema.Message, ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	return nil, errors.New("this case does not stream")
}

func (m einoModel) WithTools([]*schema.ToolInfo) (model.ToolCallingChatModel, error) { return m, nil }

// einoTurn uses react.Agent, the lighter of eino's two agents.
func einoTurn() (func() error, error) {
	ctx := forecaster.WithUser(context.Background(), "1")
	location, locationErr := utils.InferTool("get_user_location", "Find out where the current user is.", forecaster.UserLocation)
	weather, weatherErr := utils.InferTool("get_weather_for_location", "Report the weather in one city.", forecaster.Weather)
	if err := errors.Join(locationErr, weatherErr); err != nil {
		return nil, err
	}
	a, err := react.NewAgent(ctx, &react.AgentConfig{
		ToolCallingModel: einoModel{},
		ToolsConfig:      compose.ToolsNodeConfig{Tools: []einotool.BaseTool{location, weather}},
	})
	system := schema.SystemMessage(forecaster.System)
	return func() error {
		reply, err := a.Generate(ctx, []*schema.Message{system, schema.UserMessage(question)})
		if err != nil {
			return err
		}
		return expect(forecast, reply.Content, nil)
	}, err
}
