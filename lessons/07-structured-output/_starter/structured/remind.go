package structured

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// AskTool returns request, changed so that the model can finish only by calling
// ToolName. That tool comes after the request's own, with f.Schema as its
// parameters and a description that says what it is for. The reply must call a
// tool, but the model chooses which.
//
// The messages go through Remind, with a reminder that names ToolName. The rest
// of request stays as it is, and AskTool writes to none of its slices.
func (f Format) AskTool(request llm.Request) llm.Request {
	// TODO: offer the tool for the answer, and close the other way to end a turn.
	// TODO: remind a model that wrote plain text anyway.
	return request
}

// Remind returns a copy of a request's messages with a reminder after each reply
// that was refused as plain text: an AI message without calls that is the last
// message, or that another AI message follows. text words the reminder.
//
// A reminder is a human message whose id is reminderID. It exists only in
// requests: in a thread it would pass for the user's words.
func Remind(messages []message.BaseMessage, text func(reply message.AIMessage) string) []message.BaseMessage {
	// TODO: find the replies that were refused, and put a reminder after each.
	return messages
}
