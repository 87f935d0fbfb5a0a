package message_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

func TestNewToolCallAlwaysHoldsAnObject(t *testing.T) {
	for arguments, want := range map[string][2]string{
		"":                            {"{}", ""},
		" null ":                      {"{}", ""},
		`{ "n": 9007199254740993 }`:   {`{"n":9007199254740993}`, ""},
		`{"city":"Par`:                {"{}", `{"city":"Par`},
		`["Paris"]`:                   {"{}", `["Paris"]`},
		`{"city":"A"}{"city":"Lima"}`: {"{}", `{"city":"A"}{"city":"Lima"}`},
	} {
		call := message.NewToolCall("call_1", "f", arguments)
		assert.Equal(t, want, [2]string{string(call.Args), call.InvalidArgs})
	}
}

func TestIdentifiedTellsEveryCallApart(t *testing.T) {
	reply := message.AI("", message.ToolCall{ID: "a"}, message.ToolCall{}, message.ToolCall{ID: "a"}, message.ToolCall{})
	got := reply.Identified()
	ids := map[string]bool{}
	for _, call := range got.ToolCalls {
		ids[call.ID] = true
	}
	assert.Len(t, ids, 4)
	assert.NotContains(t, ids, "")
	assert.Equal(t, "a", got.ToolCalls[0].ID)
	assert.NotEqual(t, got.ID, reply.Identified().ID)
	assert.Empty(t, reply.ToolCalls[1].ID, "the original is unchanged")
}

func TestTranscriptShowsEachTextCallAndResult(t *testing.T) {
	first, second := message.NewToolCall("call_1", "look", `{"at":"sky"}`), message.NewToolCall("call_2", "look", "{at")
	photo := message.Content{Parts: []message.Part{{Type: message.PartText, Text: "This?"}, {Type: message.PartImage, URL: "https://example.com/a.png"}}}
	history := []message.BaseMessage{
		message.System("Be brief."), message.HumanMessage{Content: photo},
		message.AI("Wait.", first, second), first.Result(""), second.Failure("bad JSON"),
	}
	assert.Equal(t, `system Be brief.
human  This?
       [image https://example.com/a.png]
ai     Wait.
       call_1 look {"at":"sky"}
       call_2 look {at
tool   call_1 (empty)
tool   call_2 (failed) Error: bad JSON`, message.Transcript(history))

	for _, m := range history {
		assert.True(t, strings.HasPrefix(message.TranscriptWithIDs([]message.BaseMessage{m.WithID("m7")}), "m7   "+string(m.Type())))
	}
	assert.Equal(t, "(no messages)", message.StoredTranscript(nil))
}

// The sample stands for conversations that are already on someone's disk.
func TestFormatOneStillMeansTheSame(t *testing.T) {
	sample, err := os.ReadFile("testdata/stored-v1.jsonl")
	require.NoError(t, err)
	lines := strings.Split(string(sample), "\n")

	reply, err := message.DecodeStored([]byte(lines[2]))
	require.NoError(t, err)
	assert.Equal(t, message.SerializedMessage{
		ID: "m3", Type: message.TypeAI,
		ToolCalls: []message.ToolCall{
			{ID: "call_1", Name: "get_weather_for_location", Args: json.RawMessage(`{"city":"Oslo"}`), Opaque: json.RawMessage(`{"signature":"c2ln"}`)},
			{ID: "call_2", Name: "read_barometer", Args: json.RawMessage(`{}`), InvalidArgs: "{unit:"},
		},
		Usage:        message.Usage{PromptTokens: 40, CompletionTokens: 12, TotalTokens: 52},
		FinishReason: "tool_calls", Reasoning: "Look it up first.", Opaque: json.RawMessage(`{"cache":7}`),
	}, reply)

	result, err := message.DecodeStored([]byte(lines[4]))
	require.NoError(t, err)
	assert.Equal(t, message.SerializedMessage{
		ID: "m5", Type: message.TypeTool, Content: message.Text("Error: the arguments are not JSON"),
		Name: "read_barometer", ToolCallID: "call_2", IsError: true,
	}, result)
}
