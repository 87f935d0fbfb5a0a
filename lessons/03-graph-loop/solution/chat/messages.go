package chat

import (
	"encoding/json"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/shared/plainjson"
)

// Messages is a list of runtime messages whose JSON is that of stored
// messages. So a state or an update can be saved, and comes back whole.
type Messages []message.BaseMessage

// MarshalJSON writes an array of stored messages.
func (ms Messages) MarshalJSON() ([]byte, error) {
	stored, err := convert.Each(ms, func(m message.BaseMessage) (message.SerializedMessage, error) {
		if remove, ok := m.(Remove); ok {
			return message.SerializedMessage{ID: remove.ID, Type: TypeRemove}, nil
		}
		return convert.FromRuntime(m)
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads an array of stored messages.
func (ms *Messages) UnmarshalJSON(data []byte) error {
	var stored []message.SerializedMessage
	err := json.Unmarshal(data, &stored)
	if err != nil {
		return err
	}
	*ms, err = convert.Each(stored, func(m message.SerializedMessage) (message.BaseMessage, error) {
		if m.Type == TypeRemove {
			return Remove{ID: m.ID}, nil
		}
		for i, call := range m.ToolCalls {
			m.ToolCalls[i].Args = plainjson.Clean(call.Args) // saving wrote < as \u003c
		}
		return convert.ToRuntime(m)
	})
	return err
}
