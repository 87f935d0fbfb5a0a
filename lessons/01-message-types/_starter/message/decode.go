package message

import "example.com/agent-workbook/shared/exercise"

// DecodeStored reads one stored message from its JSON. It keeps every field,
// and the arguments of tool calls digit for digit. It ignores keys that it
// does not know, which a newer program may have written.
//
// Broken JSON is an error. These are a *FieldError for the field in quotes,
// with a Problem that says what is wrong:
//
//   - a "type" that is not one of the four;
//   - a tool message without a "tool_call_id";
//   - "tool_calls" on any message but an AI message.
func DecodeStored(data []byte) (SerializedMessage, error) {
	// TODO: decode the JSON.
	// TODO: refuse a message that decodes but breaks one of the three rules.
	return SerializedMessage{}, exercise.Unsolved("1.3")
}
