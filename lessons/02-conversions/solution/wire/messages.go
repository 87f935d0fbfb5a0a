package wire

import (
	"fmt"

	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// ToWire turns a runtime message into the form that a server reads.
//
// The roles there are user, assistant, system and tool. Content goes through
// WithContent. An AI message brings its calls, each of type "function" and with
// its Args as text. A tool message brings the id of the call that it answers
// but not its Name; the other three bring theirs. Message ids, usage and
// reasoning are not sent. A value that is none of the four is an error.
func ToWire(m message.BaseMessage) (openai.ChatCompletionMessage, error) {
	switch m := m.(type) {
	case message.HumanMessage:
		return WithContent(openai.ChatCompletionMessage{Role: "user", Name: m.Name}, m.Content), nil
	case message.SystemMessage:
		return WithContent(openai.ChatCompletionMessage{Role: "system", Name: m.Name}, m.Content), nil
	case message.ToolMessage:
		return WithContent(openai.ChatCompletionMessage{Role: "tool", ToolCallID: m.ToolCallID}, m.Content), nil
	case message.AIMessage:
		sent := openai.ChatCompletionMessage{Role: "assistant", Name: m.Name}
		for _, call := range m.ToolCalls {
			function := openai.FunctionCall{Name: call.Name, Arguments: string(call.Args)}
			sent.ToolCalls = append(sent.ToolCalls, openai.ToolCall{ID: call.ID, Type: "function", Function: function})
		}
		return WithContent(sent, m.Content), nil
	}
	return openai.ChatCompletionMessage{}, fmt.Errorf("a %T is not a runtime message", m)
}

// FromWire turns a server's reply into an AI message with no id. Its content
// comes from ContentOf, and each of its calls from message.NewToolCall.
func FromWire(reply openai.ChatCompletionMessage) message.AIMessage {
	m := message.AIMessage{Content: ContentOf(reply)}
	for _, call := range reply.ToolCalls {
		m.ToolCalls = append(m.ToolCalls, message.NewToolCall(call.ID, call.Function.Name, call.Function.Arguments))
	}
	return m
}
