package provider_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/09-real-providers/solution/wirecase"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
)

// requireClaim checks that the lesson's text has the number of cases that a model gets right.
func requireClaim(t *testing.T, form string, model func(client *wire.Client, streamed bool) llm.Model) {
	cases, err := wirecase.All()
	require.NoError(t, err)
	right := 0
	for _, c := range cases {
		server := mock.New(mock.Options{Script: c.Replies, RepeatLast: true})
		client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "forecaster", HTTP: server.HTTPClient()})
		reply, err := model(client, c.Stream)(t.Context(), question)
		want, got := c.Want.Compare(reply)
		if err != nil && errkind.Of(err) == c.Want.Error || err == nil && c.Want.Error == "" && want == got {
			right++
		}
	}
	text, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	claim := fmt.Sprintf(form, right, len(cases))
	require.True(t, strings.Contains(string(text), claim), "the lesson should say %q", claim)
}

func TestTheTextCountsWhatLesson06GetsRight(t *testing.T) {
	requireClaim(t, "with `tidy` gets %d of the %d", func(client *wire.Client, streamed bool) llm.Model {
		if streamed {
			return chunks.Model(client)
		}
		return client.Ask
	})
}

func TestTheTextCountsWhatPlainGoOpenAIGetsRight(t *testing.T) {
	requireClaim(t, "every fragment, gets %d of the %d right", func(client *wire.Client, streamed bool) llm.Model {
		client = &wire.Client{API: client.API, Model: client.Model} // without package tidy
		return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
			body, err := client.NewRequest(request)
			require.NoError(t, err)
			if streamed {
				return appendAll(ctx, client.API, body)
			}
			response, err := client.API.CreateChatCompletion(ctx, body)
			if len(response.Choices) == 0 {
				return message.AIMessage{}, err
			}
			return asItCame(response.Choices[0].Message, response.Usage), err
		}
	})
}

// appendAll reads a stream as a first attempt would: by index, and until io.EOF.
func appendAll(ctx context.Context, api *openai.Client, body openai.ChatCompletionRequest) (message.AIMessage, error) {
	stream, err := api.CreateChatCompletionStream(ctx, body)
	if err != nil {
		return message.AIMessage{}, err
	}
	defer stream.Close()
	var m openai.ChatCompletionMessage
	var usage openai.Usage
	places := map[int]int{}
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return asItCame(m, usage), nil
		} else if err != nil {
			return message.AIMessage{}, err
		}
		if chunk.Usage != nil {
			usage = *chunk.Usage
		}
		for _, choice := range chunk.Choices {
			m.Content += choice.Delta.Content
			m.ReasoningContent += choice.Delta.ReasoningContent
			for _, piece := range choice.Delta.ToolCalls {
				index := *cmp.Or(piece.Index, new(0))
				if _, seen := places[index]; !seen {
					places[index], m.ToolCalls = len(m.ToolCalls), append(m.ToolCalls, openai.ToolCall{})
				}
				call := &m.ToolCalls[places[index]]
				call.ID += piece.ID
				call.Function.Name += piece.Function.Name
				call.Function.Arguments += piece.Function.Arguments
			}
		}
	}
}

func asItCame(m openai.ChatCompletionMessage, usage openai.Usage) message.AIMessage {
	reply := message.AI(m.Content)
	reply.Reasoning = strings.TrimSpace(m.ReasoningContent)
	reply.Usage = message.Usage{PromptTokens: usage.PromptTokens, CompletionTokens: usage.CompletionTokens, TotalTokens: usage.TotalTokens}
	for _, call := range m.ToolCalls {
		reply.ToolCalls = append(reply.ToolCalls, message.ToolCall{ID: call.ID, Name: call.Function.Name, Args: []byte(call.Function.Arguments)})
	}
	return reply
}
