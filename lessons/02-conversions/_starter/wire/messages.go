package wire

import (
	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercise"
)

// ToWire turns a runtime message into the form that a server reads.
//
// The roles there are user, assistant, system and tool. Content goes through
// WithContent. An AI message brings its calls, each of type "function" and with
// its Args as text. A tool message brings the id of the call that it answers
// but not its Name; the other three bring theirs. Message ids, usage and
// reasoning are not sent. A value that is none of the four is an error.
func ToWire(m message.BaseMessage) (openai.ChatCompletionMessage, error) {
	// TODO: give each kind of message its role, its content and its own fields.
	return openai.ChatCompletionMessage{}, exercise.Unsolved("2.3")
}

// FromWire turns a server's reply into an AI message with no id. Its content
// comes from ContentOf, and each of its calls from message.NewToolCall.
func FromWire(reply openai.ChatCompletionMessage) message.AIMessage {
	// TODO: bring over the content and every call.
	return message.AIMessage{}
}
