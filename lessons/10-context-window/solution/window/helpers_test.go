package window_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

type messages = []message.BaseMessage

// text returns a text for a message that costs this many tokens.
func text(label string, tokens int) string {
	return label + strings.Repeat(".", (tokens-window.TokensPerItem)*window.BytesPerToken-len(label))
}

// history makes one message of 10 tokens for each id. The first letter says
// which: s system, h human, a plain AI, r reminder, c a call, and t its result.
// A call is followed by its results, and makes one call for each.
func history(ids string) messages {
	var all messages
	names := strings.Fields(ids)
	for i, id := range names {
		var m message.BaseMessage
		switch id[0] {
		case 's':
			m = message.System(text(id, 10))
		case 'h':
			m = message.Human(text(id, 10))
		case 'a':
			m = message.AI(text(id, 10))
		case 'r':
			all = append(all, structured.Remind(messages{message.AI("")}, func(message.AIMessage) string { return text(id, 10) })[1])
			continue
		case 'c':
			var calls []message.ToolCall
			for j := i + 1; j < len(names) && names[j][0] == 't'; j++ {
				calls = append(calls, message.NewToolCall("call_"+names[j][1:], "fn", "{}"))
			}
			m = message.AI(text(id, 10-len(calls)), calls...)
		case 't':
			m = message.ToolCall{ID: "call_" + id[1:], Name: "fn"}.Result(text(id, 10))
		}
		all = append(all, m.WithID(id))
	}
	return all
}

// ids is the inverse of history.
func ids(all messages) string {
	names := make([]string, len(all))
	for i, m := range all {
		names[i], _, _ = strings.Cut(m.Text(), ".")
	}
	return strings.Join(names, " ")
}

// show is a transcript of what history made, without the padding.
func show(all messages) string {
	return regexp.MustCompile(`\.{4,}`).ReplaceAllString(message.Transcript(all), "")
}

// onMock returns a model that talks to a new mock.
func onMock(t testing.TB, options mock.Options) (llm.Model, *mock.Model) {
	server := mocktest.New(t, options)
	return wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: server.HTTPClient()}).Reply, server
}

// anyHistory draws a history that a strict server accepts: a prompt or none, and
// turns of plain replies, reminders, and calls with results of up to this many bytes.
func anyHistory(t *rapid.T, resultBytes int) messages {
	words := func(label string, most int) string {
		return strings.Repeat("é", rapid.IntRange(1, most/2).Draw(t, label))
	}
	var all messages
	if rapid.Bool().Draw(t, "prompt") {
		all = append(all, message.System(words("prompt", 100)))
	}
	for range rapid.IntRange(1, 5).Draw(t, "turns") {
		all = append(all, message.Human(words("question", 100)))
		for range rapid.IntRange(0, 3).Draw(t, "replies") {
			calls := make([]message.ToolCall, rapid.IntRange(0, 3).Draw(t, "calls"))
			for i := range calls {
				calls[i] = message.NewToolCall(fmt.Sprintf("call_%d_%d", len(all), i), "fn", `{"n":1}`)
			}
			all = append(all, message.AI(words("reply", 60), calls...))
			for _, call := range calls {
				all = append(all, call.Result(words("result", resultBytes)))
			}
		}
	}
	return structured.Remind(chat.Add(all...).Messages, func(message.AIMessage) string { return "Use the format." })
}

var errTooLong = fmt.Errorf("calling the model: %w", errkind.New("context_length", "the prompt is too long"))
