package main_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
)

func TestTextIsThePunOrTheJSON(t *testing.T) {
	assert.Equal(t, "Sun <b>", forecast.Text([]byte(`{"punny_response":"Sun \u003cb>","weather_conditions":"sunny"}`)))
	for _, other := range []string{`{"city":"Oslo"}`, `[1]`, ``} {
		assert.Equal(t, other, forecast.Text([]byte(other)))
	}
}

func TestABlankAnswerIsSentBack(t *testing.T) {
	puns := []string{" ", "Hail yes."}
	b, err := forecast.New(func(context.Context, llm.Request) (message.AIMessage, error) {
		call := message.NewToolCall("", structured.ToolName, fmt.Sprintf(`{"punny_response":%q}`, puns[0]))
		puns = puns[1:]
		return message.AI("", call), nil
	})
	require.NoError(t, err)
	g, err := b.Compile()
	require.NoError(t, err)
	state, err := g.Start(chat.Add(message.Human("Oslo?"))).Final(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "Hail yes.", forecast.Text(state.StructuredResponse))
}
