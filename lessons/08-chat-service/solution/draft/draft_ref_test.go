package draft_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/08-chat-service/solution/draft"
	"example.com/agent-workbook/shared/mock"
)

func TestOnlyTheFirstAnswerIsDraftedUnderItsMessagesID(t *testing.T) {
	server := mock.New(mock.Options{Script: []mock.Reply{{ToolCalls: []mock.Call{
		{Name: "search", Arguments: `{"text":"Not an answer."}`},
		{Name: structured.ToolName, Arguments: `{"text":"Sunny all day."}`},
		{Name: structured.ToolName, Arguments: `{"text":"Or rain."}`},
	}}}})
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: draft.Streaming(server.HTTPClient(), "text")})
	g, err := agent.Compile(agent.Config{Model: chunks.Model(client)})
	require.NoError(t, err)
	var text strings.Builder
	var id string
	for event, err := range stream.Events(t.Context(), g.Start(chat.Add(message.Human("Rain?"))), stream.Tokens|stream.Updates) {
		require.NoError(t, err)
		if event.Mode == stream.Updates {
			assert.Equal(t, id, event.Update.Messages[0].MessageID())
			break
		}
		text.WriteString(event.Text)
		id = event.MessageID
	}
	assert.Equal(t, "Sunny all day.", text.String())
}
