package service

import (
	"encoding/json"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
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
	// TODO: give each accepted answer its text, and leave out what was sent back.
	// You will want lesson 07's structured. SentBack is in turn.go.
	return convert.DeserializeMessages(stored)
}
