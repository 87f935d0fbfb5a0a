package convert_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/shared/exercisetest"
)

// A pair is one message in both forms.
type pair struct {
	stored  message.SerializedMessage
	runtime message.BaseMessage
}

// pairs returns a message of each type, with every field set.
func pairs(x *exercisetest.T) []pair {
	id, text := x.Words(4), message.Text("Rain in "+x.City()+"?")
	photo := message.Content{Parts: []message.Part{{Type: message.PartImage, URL: "https://example.com/a.png"}}}
	calls := []message.ToolCall{message.NewToolCall("call_1", "get_user_location", "{}")}
	usage, opaque := message.Usage{PromptTokens: 7, CompletionTokens: 2, TotalTokens: 9}, json.RawMessage(`{"cache":7}`)
	return []pair{
		{
			message.SerializedMessage{ID: id[0], Type: message.TypeSystem, Content: message.Text("Answer in puns."), Name: "rules"},
			message.SystemMessage{ID: id[0], Content: message.Text("Answer in puns."), Name: "rules"},
		},
		{
			message.SerializedMessage{ID: id[1], Type: message.TypeHuman, Content: photo, Name: "ada"},
			message.HumanMessage{ID: id[1], Content: photo, Name: "ada"},
		},
		{
			message.SerializedMessage{
				ID: id[2], Type: message.TypeAI, Content: text, Name: "forecaster", ToolCalls: calls,
				Usage: usage, FinishReason: "tool_calls", Reasoning: "I need a place.", Opaque: opaque,
			},
			message.AIMessage{
				ID: id[2], Content: text, Name: "forecaster", ToolCalls: calls,
				Usage: usage, FinishReason: "tool_calls", Reasoning: "I need a place.", Opaque: opaque,
			},
		},
		{
			message.SerializedMessage{ID: id[3], Type: message.TypeTool, Content: message.Text("offline"), Name: "locate", ToolCallID: "call_1", IsError: true},
			message.ToolMessage{ID: id[3], Content: message.Text("offline"), Name: "locate", ToolCallID: "call_1", IsError: true},
		},
	}
}

func TestExercise2_LoadsEveryField(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("From lesson 03 on, histories are merged by id. A message that comes back changed is taken for a new one, and the conversation doubles.")
	for _, p := range pairs(x) {
		x.Given("stored  %s", lines(x, p.stored))
		got, err := convert.ToRuntime(p.stored)
		require.NoError(x, err, "ToRuntime refused a good message.")
		require.Equal(x, p.runtime, got, "ToRuntime did not bring every field over.")
	}
}

func TestExercise2_SavesEveryField(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("What is not stored is gone after a restart, and nothing reports the loss.")
	for _, p := range pairs(x) {
		x.Given("a %T with every field set", p.runtime)
		got, err := convert.FromRuntime(p.runtime)
		require.NoError(x, err, "FromRuntime refused a good message.")
		require.Equal(x, p.stored, got, "FromRuntime did not bring every field over.")
	}
}

func TestExercise2_MakesNothingUp(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A conversion is pure. If it invented an id, the same history would load differently each time.")
	for _, kind := range []message.Type{message.TypeSystem, message.TypeHuman, message.TypeAI, message.TypeTool} {
		stored := message.SerializedMessage{Type: kind, Content: message.Text(x.Word())}
		x.Given("stored  %s", lines(x, stored))
		loaded, err := convert.ToRuntime(stored)
		require.NoError(x, err, "ToRuntime refused a message of a known type.")
		saved, err := convert.FromRuntime(loaded)
		require.NoError(x, err, "FromRuntime refused what ToRuntime made.")
		require.Equal(x, stored, saved, "The message gained something on its way there and back.")
	}
}

func TestExercise2_RefusesWhatItDoesNotKnow(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Never guess who spoke.")
	_, err := convert.ToRuntime(message.SerializedMessage{Type: message.Type(x.Word())})
	require.Error(x, err, "ToRuntime accepted an unknown type.")
	_, err = convert.FromRuntime(&message.AIMessage{})
	require.Error(x, err, "FromRuntime accepted a pointer, which is none of the four runtime messages.")
}
