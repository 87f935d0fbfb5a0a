package message

import (
	"encoding/json"
	"fmt"
)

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
	var m SerializedMessage
	if err := json.Unmarshal(data, &m); err != nil {
		return SerializedMessage{}, fmt.Errorf("not a stored message: %w", err)
	}
	switch {
	case m.Type != TypeHuman && m.Type != TypeAI && m.Type != TypeSystem && m.Type != TypeTool:
		return SerializedMessage{}, &FieldError{Field: "type", Problem: fmt.Sprintf("must be human, ai, system or tool, not %.40q", m.Type)}
	case m.Type == TypeTool && m.ToolCallID == "":
		return SerializedMessage{}, &FieldError{Field: "tool_call_id", Problem: "is missing: a tool message must say which call it answers"}
	case m.Type != TypeAI && len(m.ToolCalls) > 0:
		return SerializedMessage{}, &FieldError{Field: "tool_calls", Problem: "only an AI message can call tools"}
	}
	return m, nil
}
