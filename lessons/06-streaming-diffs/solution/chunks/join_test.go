package chunks_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

// A chunk comes with a few words that describe it in a failure.
type chunk struct{ says, json string }

func text(piece string) chunk {
	return chunk{fmt.Sprintf("text %q", piece), fmt.Sprintf(`{"choices":[{"delta":{"content":%q}}]}`, piece)}
}

func finish(reason string) chunk {
	return chunk{"finish reason " + reason, fmt.Sprintf(`{"choices":[{"delta":{},"finish_reason":%q}]}`, reason)}
}

func usage(in, out int) chunk {
	return chunk{
		fmt.Sprintf("no choices; usage: %d tokens in, %d out", in, out),
		fmt.Sprintf(`{"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`, in, out, in+out),
	}
}

func opens(index int, id, name, arguments string) chunk {
	return chunk{
		fmt.Sprintf("index %d: id %s, name %s, arguments `%s`", index, id, name, arguments),
		fmt.Sprintf(`{"index":%d,"id":%q,"function":{"name":%q,"arguments":%q}}`, index, id, name, arguments),
	}
}

func adds(index int, arguments string) chunk {
	return chunk{fmt.Sprintf("index %d: arguments `%s`", index, arguments), fmt.Sprintf(`{"index":%d,"function":{"arguments":%q}}`, index, arguments)}
}

// calls makes one chunk of fragments, which come from opens and adds.
func calls(fragments ...chunk) chunk {
	var says, encoded []string
	for _, f := range fragments {
		says, encoded = append(says, f.says), append(encoded, f.json)
	}
	return chunk{strings.Join(says, "; "), `{"choices":[{"delta":{"tool_calls":[` + strings.Join(encoded, ",") + `]}}]}`}
}

func join(x *exercisetest.T, given ...chunk) message.AIMessage {
	decoded := make([]openai.ChatCompletionStreamResponse, len(given))
	var lines []string
	for i, c := range given {
		require.NoError(x, json.Unmarshal([]byte(c.json), &decoded[i]), "The test could not make its chunks.")
		lines = append(lines, fmt.Sprintf("chunk %d  %s", i+1, c.says))
	}
	x.Given("%s", strings.Join(lines, "\n"))
	defer func() {
		if value := recover(); value != nil {
			x.Fatalf("Join panicked: %v", value)
		}
	}()
	return chunks.Join(decoded)
}

func same(x *exercisetest.T, want, got message.AIMessage, sentence string) {
	show := func(m message.AIMessage) string { return message.Transcript([]message.BaseMessage{m}) }
	require.Equal(x, show(want), show(got), sentence)
}

func weather(id, city string) message.ToolCall {
	return message.NewToolCall(id, "weather", `{"city":"`+city+`"}`)
}

func TestExercise3_JoinsText(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The user saw these pieces. The thread must hold exactly what they add up to.")
	w := x.Words(2)
	got := join(x, text(w[0][:2]), text(w[0][2:]+" "), text(""), text(w[1]+"\n"), finish("stop"))
	require.Equal(x, w[0]+" "+w[1]+"\n", got.Text(), "Join did not put the pieces of text together as they came.")
	require.Empty(x, got.ToolCalls, "Join made up a call.")
	require.Empty(x, join(x).Text(), "Join made up text from no chunks.")
}

func TestExercise3_KeepsTheLastFinishReasonAndUsage(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reply with no finish reason counts as cut off. The usage is the bill, and it comes in a chunk with no choices.")
	in, out := 10+x.IntN(90), 2+x.IntN(8)
	got := join(x, chunk{"no choices", `{"choices":[]}`}, usage(in, 1), text("Sun"), finish("stop"), finish("length"), usage(in, out), text(""))
	require.Equal(x, "Sun", got.Text(), "Join lost text that came after a chunk with no choices.")
	require.Equal(x, "length", got.FinishReason, "Join did not keep the last finish reason that was given.")
	require.Equal(x, wire.UsageOf(openai.Usage{PromptTokens: in, CompletionTokens: out, TotalTokens: in + out}), got.Usage, "Join did not keep the last usage that was given.")

	got = join(x, chunk{"text, finish reason stop and usage, all at once", `{"choices":[{"delta":{"content":"Sun"},"finish_reason":"stop"}],"usage":{"prompt_tokens":7}}`})
	require.Equal(x, "Sun stop", got.Text()+" "+got.FinishReason, "One chunk can hold text and a finish reason.")
	require.Equal(x, wire.UsageOf(openai.Usage{PromptTokens: 7}), got.Usage, "A chunk with a choice can hold the usage too.")
	require.Empty(x, join(x, text("Su")).FinishReason, "Join made up a finish reason.")
}

func TestExercise3_ReadsOnlyTheFirstChoice(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Choices are different replies, and not parts of one.")
	got := join(x, chunk{`two choices, "Sun" and "Rain"`, `{"choices":[{"delta":{"content":"Sun"}},{"index":1,"delta":{"content":"Rain"}}]}`})
	require.Equal(x, "Sun", got.Text(), "Join did not keep to the first choice.")
}

func TestExercise3_JoinsACall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Arguments are cut anywhere, so they are not JSON until the last fragment is in.")
	city := x.City()
	got := join(x, text("Let me look."), calls(opens(0, "call_a", "weather", `{"ci`)), calls(adds(0, `ty": "`+city)), calls(adds(0, `"}`)))
	same(x, message.AI("Let me look.", weather("call_a", city)), got, "Join did not make one call of the fragments.")

	got = join(x,
		chunk{`text "Hm." and, with no index: id call_a, name locate`, `{"choices":[{"delta":{"content":"Hm.","tool_calls":[{"id":"call_a","function":{"name":"locate"}}]}}]}`},
		chunk{"no index: arguments `{}`", `{"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"{}"}}]}}]}`})
	same(x, message.AI("Hm.", message.NewToolCall("call_a", "locate", "{}")), got, "A fragment may have no index, and may share its chunk with text.")
}

func TestExercise3_KeepsCallsApart(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Only the index says which call a fragment belongs to. The newest call may be the wrong one.")
	c := x.Cities(2)
	got := join(x,
		calls(opens(0, "call_a", "weather", "")), calls(opens(1, "call_b", "weather", "")),
		calls(adds(0, `{"city":`)), calls(adds(1, `{"ci`)), calls(adds(1, `ty":"`+c[1]+`"}`), adds(0, `"`+c[0]+`"}`)))
	same(x, message.AI("", weather("call_a", c[0]), weather("call_b", c[1])), got, "Join mixed up two calls whose fragments alternate.")
}

func TestExercise3_AnIndexIsOnlyALabel(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Some servers count from 1. An index used as a place in a slice leaves an empty call, and a map has no order.")
	var given []chunk
	var want []message.ToolCall
	for i, index := range []int{7, 1, 40, 3, 2, 9, 12, 5, 30, 4} {
		call := weather(fmt.Sprint("call_", i+1), x.City())
		given, want = append(given, calls(opens(index, call.ID, call.Name, string(call.Args)))), append(want, call)
	}
	same(x, message.AI("", want...), join(x, given...), "The calls must be in the order in which they first appear, with no others.")
}

func TestExercise3_OddArguments(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Args must always be a JSON object, or the step cannot be saved. message.NewToolCall sees to that.")
	got := join(x, calls(opens(0, "call_a", "locate", "")), calls(opens(1, "call_b", "weather", `{"city":"Par`)))
	require.Equal(x, []message.ToolCall{message.NewToolCall("call_a", "locate", ""), message.NewToolCall("call_b", "weather", `{"city":"Par`)},
		got.ToolCalls, "Empty or broken arguments did not go through message.NewToolCall.")
}

func newClient(t testing.TB, options mock.Options) *wire.Client {
	return wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "m", HTTP: mocktest.New(t, options).HTTPClient()})
}

var question = llm.Request{Messages: []message.BaseMessage{message.Human("Weather?")}}

func TestExercise3_StreamedEqualsWhole(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("No node may be able to tell whether its model streamed.")
	c := x.Cities(2)
	reply := mock.Reply{Content: "Let me look at both.", ToolCalls: []mock.Call{
		{Name: "weather", Arguments: `{"city":"` + c[0] + `"}`}, {Name: "weather", Arguments: `{"city":"` + c[1] + `"}`},
	}}
	x.Given("the mock sends this reply twice, whole and then streamed\n%s", reply)
	client := newClient(x, mock.Options{Script: []mock.Reply{reply, reply}})
	want, err := client.Reply(t.Context(), question)
	require.NoError(x, err, "The call that was not streamed failed.")
	got, err := chunks.Model(client)(t.Context(), question)
	require.NoError(x, err, "The streamed call failed.")
	same(x, want, got, "The streamed reply differs from the whole one.")
	require.Equal(x, want.Usage, got.Usage, "The streamed reply's usage differs from the whole one's.")
}
