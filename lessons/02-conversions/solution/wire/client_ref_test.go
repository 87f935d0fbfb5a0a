package wire_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/mock"
)

// received returns request as the mock read it, once the mock has accepted it.
func received(t *testing.T, request llm.Request) mock.Request {
	t.Helper()
	client, model := connect(t, mock.Reply{Content: "{}"})
	_, err := client.Reply(t.Context(), request)
	require.NoError(t, err)
	return model.Requests()[0]
}

func TestEmptyContentIsStillSent(t *testing.T) {
	call := message.NewToolCall("call_1", "locate", "")
	got := received(t, asking(message.Human("Rain?"), message.AI("", call), call.Result("")))
	for _, m := range got.Messages {
		assert.Equal(t, mock.ContentText, m.Form, m.Role)
	}
}

func TestTemperatureZeroIsNotUnset(t *testing.T) {
	for want, temperature := range map[string]*float64{"": nil, "0": new(0.0), "0.5": new(0.5)} {
		request := asking(message.Human("Rain?"))
		request.Temperature = temperature
		var sent struct{ Temperature json.RawMessage }
		require.NoError(t, json.Unmarshal(received(t, request).Raw, &sent))
		assert.Equal(t, want, string(sent.Temperature))
	}
}

func TestOptionsReachTheServer(t *testing.T) {
	request := asking(message.Human("Rain?"))
	request.Tools, request.ToolChoice, request.MaxTokens = []llm.ToolSpec{{Name: "locate"}}, "none", 50
	request.Format = &llm.JSONFormat{Name: "answer", Schema: json.RawMessage(`{"type":"object","properties":{}}`)}
	got := received(t, request)
	assert.JSONEq(t, `{"type":"object","properties":{}}`, string(got.Tools[0].Parameters), "a tool without parameters")
	assert.Equal(t, "none", got.ToolChoice)
	assert.Equal(t, 50, got.MaxTokens)
	assert.Equal(t, "json_schema", got.ResponseFormat)
}

func TestABadCallDoesNotSpoilTheConversation(t *testing.T) {
	invented := message.NewToolCall("call_1", "get weather!"+strings.Repeat("x", 80), `{"city":"Par`)
	history := []message.BaseMessage{message.Human("Rain?"), message.AI("", invented), invented.Failure("no such tool")}
	sent := received(t, asking(history...)).Messages[1].ToolCalls[0]
	assert.Regexp(t, `^get_weather_x{52}$`, sent.Name)
	assert.Equal(t, "{}", sent.Arguments)
	assert.Equal(t, message.AI("", invented), history[1], "the history keeps what the model wrote")
}
