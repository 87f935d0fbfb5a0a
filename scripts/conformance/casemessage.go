package conformance

import (
	"encoding/json"
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
)

// caseMessage is a message as the cases spell it.
type caseMessage struct {
	Role       message.Type                `json:"role"`
	ID         string                      `json:"id,omitempty"`
	Content    message.Content             `json:"content"`
	Name       string                      `json:"name,omitempty"`
	Calls      []caseCall[json.RawMessage] `json:"tool_calls,omitempty"`
	Invalid    []caseCall[string]          `json:"invalid_tool_calls,omitempty"`
	ToolCallID string                      `json:"tool_call_id,omitempty"`
	Status     string                      `json:"status,omitempty"`

	Remove    string `json:"remove,omitempty"`
	RemoveAll bool   `json:"remove_all,omitempty"`
}

type caseCall[A any] struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Args A      `json:"args"`
}

// roles is one role, or a list of them.
type roles []message.Type

func (r *roles) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]message.Type)(r))
}

func (m caseMessage) runtime() (message.BaseMessage, error) {
	switch {
	case m.RemoveAll:
		return chat.Remove{ID: chat.All}, nil
	case m.Remove != "":
		return chat.Remove{ID: m.Remove}, nil
	}
	stored := message.SerializedMessage{
		ID: m.ID, Type: m.Role, Content: m.Content, Name: m.Name, ToolCallID: m.ToolCallID, IsError: m.Status == "error",
	}
	for _, call := range m.Calls {
		stored.ToolCalls = append(stored.ToolCalls, message.NewToolCall(call.ID, call.Name, string(call.Args)))
	}
	for _, call := range m.Invalid {
		stored.ToolCalls = append(stored.ToolCalls, message.NewToolCall(call.ID, call.Name, call.Args))
	}
	return convert.ToRuntime(stored)
}

// spell returns m as a case would have it.
func spell(m message.BaseMessage) (caseMessage, error) {
	stored, err := convert.FromRuntime(m)
	spelt := caseMessage{Role: stored.Type, ID: stored.ID, Content: stored.Content, Name: stored.Name, ToolCallID: stored.ToolCallID}
	if stored.IsError {
		spelt.Status = "error"
	}
	for _, call := range stored.ToolCalls {
		if call.InvalidArgs != "" {
			spelt.Invalid = append(spelt.Invalid, caseCall[string]{call.ID, call.Name, call.InvalidArgs})
		} else {
			spelt.Calls = append(spelt.Calls, caseCall[json.RawMessage]{call.ID, call.Name, call.Args})
		}
	}
	return spelt, err
}

// spellBare is spell for the cases that leave out ids and statuses.
func spellBare(m message.BaseMessage) (caseMessage, error) {
	spelt, err := spell(m)
	spelt.ID, spelt.Status = "", ""
	return spelt, err
}
