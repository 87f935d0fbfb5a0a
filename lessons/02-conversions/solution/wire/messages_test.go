package wire_test

import (
	"encoding/json"
	"fmt"
	"testing"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/shared/exercisetest"
)

// requireSent checks the JSON that a server would get for m.
func requireSent(x *exercisetest.T, m message.BaseMessage, format string, args ...any) {
	x.Given("%s", message.Transcript([]message.BaseMessage{m}))
	sent, err := wire.ToWire(m)
	require.NoError(x, err, "ToWire refused a good message.")
	data, err := json.Marshal(sent)
	require.NoError(x, err, "go-openai cannot send what ToWire made.")
	require.Equal(x, fmt.Sprintf(format, args...), string(data), "The server would get the wrong JSON for this %T.", m)
}

func TestExercise3_GivesEachMessageItsRole(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A server knows only its own four roles. It has no use for ids, usage or reasoning, and some servers refuse them.")
	word := x.Word()
	text := message.Text(word)
	requireSent(x, message.HumanMessage{ID: "m1", Content: text}, `{"role":"user","content":%q}`, word)
	requireSent(x, message.SystemMessage{ID: "m2", Content: text}, `{"role":"system","content":%q}`, word)
	reply := message.AIMessage{ID: "m3", Content: text, Reasoning: "Think of a pun.", Usage: message.Usage{TotalTokens: 9}}
	requireSent(x, reply, `{"role":"assistant","content":%q}`, word)

	x.Why("The message has a Name, which lets the model tell one speaker from another.")
	requireSent(x, message.HumanMessage{Content: text, Name: "ada"}, `{"role":"user","content":%q,"name":"ada"}`, word)
	requireSent(x, message.SystemMessage{Content: text, Name: "rules"}, `{"role":"system","content":%q,"name":"rules"}`, word)
	requireSent(x, message.AIMessage{Content: text, Name: "bot"}, `{"role":"assistant","content":%q,"name":"bot"}`, word)
}

func TestExercise3_SendsImages(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Text() leaves images out. WithContent keeps them.")
	url := "https://example.com/" + x.Word()
	photo := message.Content{Parts: []message.Part{{Type: message.PartText, Text: "Rain?"}, {Type: message.PartImage, URL: url}}}
	requireSent(x, message.HumanMessage{Content: photo},
		`{"role":"user","content":[{"type":"text","text":"Rain?"},{"type":"image_url","image_url":{"url":%q}}]}`, url)
}

func TestExercise3_TiesEachResultToItsCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A server pairs each result with a call by its id, and refuses the whole conversation if one is left over.")
	first := message.NewToolCall("call_"+x.Word(), "locate", "{}")
	second := message.NewToolCall("call_2", "read", `{"n":9007199254740993}`)
	const call = `{"id":%q,"type":"function","function":{"name":%q,"arguments":%q}}`
	requireSent(x, message.AI("Wait.", first, second), `{"role":"assistant","content":"Wait.","tool_calls":[`+call+`,`+call+`]}`,
		first.ID, first.Name, first.Args, second.ID, second.Name, second.Args)
	city := x.City()
	requireSent(x, first.Result(city).WithID("m2"), `{"role":"tool","content":%q,"tool_call_id":%q}`, city, first.ID)
}

func TestExercise3_RefusesAnythingElse(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A message with no role would be refused by the server, far from where it went wrong.")
	for _, stranger := range []message.BaseMessage{&message.AIMessage{}, nil} {
		x.Given("a value of type %T", stranger)
		_, err := wire.ToWire(stranger)
		x.Solved(err)
		require.Error(x, err, "ToWire accepted a value that is none of the four runtime messages.")
	}
}

func fromWire(x *exercisetest.T, format string, args ...any) message.AIMessage {
	data := fmt.Sprintf(format, args...)
	x.Given("the server sent  %s", data)
	var reply openai.ChatCompletionMessage
	require.NoError(x, json.Unmarshal([]byte(data), &reply), "The test's own reply is not JSON.")
	got := wire.FromWire(reply)
	if len(got.ToolCalls) == 0 {
		got.ToolCalls = nil // an empty list would do as well
	}
	return got
}

func TestExercise3_ReadsAReply(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reply may hold text, calls or both, and its text may come as a string or in parts.")
	word := x.Word()
	require.Equal(x, message.AI(word), fromWire(x, `{"role":"assistant","content":%q}`, word), "FromWire made another message.")
	require.Equal(x, word, fromWire(x, `{"role":"assistant","content":[{"type":"text","text":%q}]}`, word).Text(), "FromWire lost the text.")

	args := fmt.Sprintf(`{"city":%q}`, x.City())
	got := fromWire(x, `{"content":"Wait.","tool_calls":[
  {"id":"call_1","function":{"name":"locate","arguments":"{}"}},
  {"id":"call_2","function":{"name":"weather","arguments":%q}}]}`, args)
	want := message.AI("Wait.", message.NewToolCall("call_1", "locate", "{}"), message.NewToolCall("call_2", "weather", args))
	require.Equal(x, want, got, "FromWire made another message.")
}

func TestExercise3_SurvivesBadArguments(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Arguments are text that a model wrote, and need not be JSON. Put in Args unchecked, they make the history impossible to store.")
	for _, args := range []string{"", `{"city":"` + x.City()} {
		got := fromWire(x, `{"tool_calls":[{"id":"call_1","function":{"name":"weather","arguments":%q}}]}`, args)
		require.Equal(x, []message.ToolCall{message.NewToolCall("call_1", "weather", args)}, got.ToolCalls, "FromWire did not make the call as NewToolCall does.")
	}
}
