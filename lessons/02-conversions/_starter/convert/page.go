package convert

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercise"
)

// SerializeMessages turns page messages into stored ones, as serializeMessages
// does in LangChain apps. A user's message becomes a human message, and the
// assistant's an AI message. Each keeps its id, and gets its content from
// JoinContent. A message that fails Validate is an error: that failure,
// wrapped or not.
func SerializeMessages(page []message.ChatMessage) ([]message.SerializedMessage, error) {
	// TODO: check each page message, and make the stored message for it.
	return nil, exercise.Unsolved("2.1")
}

// DeserializeMessages is the way back, as deserializeMessages is in LangChain
// apps. It gets text and attachments from SplitContent.
//
// It leaves out what a page must not be shown: system messages, tool messages,
// and messages with neither text nor attachments, such as an AI message that
// only calls tools. White space alone does not count as text. Calls and
// reasoning never reach the page.
func DeserializeMessages(stored []message.SerializedMessage) []message.ChatMessage {
	// TODO: make a page message for each stored one that a page may show.
	return nil
}
