package structured

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
)

// AskNative returns request with a Format, so that the provider shapes the
// reply's text. The Format is named ToolName, and its Schema and Strict are what
// StrictSchema returns for f.Schema.
//
// The messages go through Remind, with a function that words each reminder. It
// holds f.Schema, which a provider that ignores Format has never shown to the
// model, and the error if f.Parse refuses the reply's text. The rest of request
// stays as it is.
func (f Format) AskNative(request llm.Request) llm.Request {
	// TODO: ask for the schema.
	// TODO: put the messages through Remind, and word the reminder.
	return request
}

// AnswerText returns the model node's update, which holds only reply, with an id.
// If reply has no calls and f.Parse accepts its text, the update's
// StructuredResponse is what Parse returned. Otherwise it is nil.
func (f Format) AnswerText(reply message.AIMessage) chat.Update {
	// TODO: keep the reply, and take its text as the answer if it is one.
	return chat.Update{}
}
