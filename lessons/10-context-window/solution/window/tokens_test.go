package window_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

func TestExercise1_CountsText(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Round up, and count bytes and not characters. An estimate that is too low gets a request refused.")
	n := 5 + x.IntN(20)
	for _, c := range []struct {
		text string
		want int
	}{{"Rain", 5}, {"Rain?", 6}, {"", 4}, {"東京の天気", 8}, {strings.Repeat("fog ", n), 4 + n}} {
		for _, m := range (messages{message.Human(c.text), message.AI(c.text), message.System(c.text), message.ToolCall{ID: "call_1", Name: "fn"}.Result(c.text)}) {
			x.Given("%s\n(%d bytes of text)", message.Transcript(messages{m}), len(c.text))
			require.Equal(x, c.want, window.Tokens(m), "Tokens miscounted this message.")
		}
	}
}

func TestExercise1_CountsCalls(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reply that only calls tools has no text, and yet the model reads all of it. Add up the bytes first, and round once.")
	first, second := message.NewToolCall("call_1", "sun", `{"c":"Oslo!"}`), message.NewToolCall("call_2", "windy", `{"c":"Lima"}`)
	for _, c := range []struct {
		reply       message.AIMessage
		bytes, want int
	}{{message.AI("", first), 16, 8}, {message.AI("Hm.", first, second), 36, 13}} {
		x.Given("%s\n(%d bytes of text, names and arguments)", message.Transcript(messages{c.reply}), c.bytes)
		require.Equal(x, c.want, window.Tokens(c.reply), "Tokens miscounted this message.")
	}
}

func TestExercise1_CountsImages(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("An image has a price of its own, however long its URL is.")
	image := message.Part{Type: message.PartImage, URL: "https://example.com/" + x.Word() + ".png"}
	m := message.HumanMessage{Content: message.Content{Parts: []message.Part{{Type: message.PartText, Text: "Rain"}, image, image}}}
	x.Given("%s", message.Transcript(messages{m}))
	require.Equal(x, 5+2*85, window.Tokens(m), "Tokens miscounted this message.")
}

func TestExercise1_CountsTheWholeRequest(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The tools and the schema are sent with every request. With many tools they outweigh the conversation.")
	model, server := onMock(x, mock.Options{Script: []mock.Reply{{Content: "OK."}}, RepeatLast: true})
	config, err := forecaster.Config(model)
	require.NoError(x, err)
	tools := []llm.ToolSpec{config.Tools[0].Spec, config.Tools[1].Spec, {Name: x.Word()}}
	all := append(history("s h1 c1 t1 t2 a1"), message.Human(x.City()+"?"))
	for i, request := range []llm.Request{
		{Messages: all},
		{Messages: all, Tools: tools},
		{Messages: all, Tools: tools, Format: &llm.JSONFormat{Name: "answer", Schema: tools[1].Parameters}},
	} {
		x.Given("%d messages, %d tools, a Format: %t", len(all), len(request.Tools), request.Format != nil)
		_, err := model(x.Context(), request)
		require.NoError(x, err)
		require.Equal(x, server.Requests()[i].PromptTokens(), window.RequestTokens(request), "RequestTokens differs from the mock's count.")
	}
}
