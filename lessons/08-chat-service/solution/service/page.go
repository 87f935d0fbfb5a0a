package service

import (
	"encoding/json"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
)

// PageMessages returns what a page shows of a thread's stored messages. That is
// what convert.DeserializeMessages makes of them, with two changes:
//
//   - An AI message with an accepted answer shows answerText of that call's Args,
//     in place of its own text and under its own id. An answer is a call for which
//     structured.IsResponse holds. It is accepted if its tool message, among those
//     that directly follow the AI message, is not IsError.
//   - A message for which SentBack holds is left out.
//
// It does not change stored.
func PageMessages(stored []message.SerializedMessage, answerText func(json.RawMessage) string) []message.ChatMessage {
	var shown []message.SerializedMessage
	for i, m := range stored {
		for _, call := range m.ToolCalls {
			if structured.IsResponse(call) && accepted(call, stored[i+1:]) {
				m.Content = message.Text(answerText(call.Args))
			}
		}
		if !SentBack(stored, i) {
			shown = append(shown, m)
		}
	}
	return convert.DeserializeMessages(shown)
}

// accepted looks no further than the next reply: a later turn may use the id again.
func accepted(call message.ToolCall, after []message.SerializedMessage) bool {
	for _, m := range after {
		if m.Type != message.TypeTool {
			break
		}
		if m.ToolCallID == call.ID {
			return !m.IsError
		}
	}
	return false
}
