package convert

import (
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// ToRuntime turns a stored message into the runtime message of its type, with
// every field that the type has. An unknown type is an error.
func ToRuntime(m message.SerializedMessage) (message.BaseMessage, error) {
	// TODO: a conversation that is loaded and saved again is not what it was.
	// Find the two fields that get lost, here or in FromRuntime.
	switch m.Type {
	case message.TypeHuman:
		return message.HumanMessage{Content: m.Content, Name: m.Name}, nil
	case message.TypeSystem:
		return message.SystemMessage{Content: m.Content, Name: m.Name}, nil
	case message.TypeAI:
		return message.AIMessage{
			Content: m.Content, Name: m.Name, ToolCalls: m.ToolCalls,
			Usage: m.Usage, FinishReason: m.FinishReason, Reasoning: m.Reasoning, Opaque: m.Opaque,
		}, nil
	case message.TypeTool:
		return message.ToolMessage{Content: m.Content, Name: m.Name, ToolCallID: m.ToolCallID, IsError: m.IsError}, nil
	}
	return nil, &message.FieldError{Field: "type", Problem: fmt.Sprintf("must be human, ai, system or tool, not %.40q", m.Type)}
}

// FromRuntime is the way back, and loses nothing either. A value that is none
// of the four runtime messages is an error.
func FromRuntime(m message.BaseMessage) (message.SerializedMessage, error) {
	switch m := m.(type) {
	case message.HumanMessage:
		return message.SerializedMessage{ID: m.ID, Type: message.TypeHuman, Content: m.Content, Name: m.Name}, nil
	case message.SystemMessage:
		return message.SerializedMessage{ID: m.ID, Type: message.TypeSystem, Content: m.Content, Name: m.Name}, nil
	case message.AIMessage:
		return message.SerializedMessage{
			ID: m.ID, Type: message.TypeAI, Content: m.Content, Name: m.Name, ToolCalls: m.ToolCalls,
			Usage: m.Usage, FinishReason: m.FinishReason, Reasoning: m.Reasoning, Opaque: m.Opaque,
		}, nil
	case message.ToolMessage:
		return message.SerializedMessage{
			ID: m.ID, Type: message.TypeTool, Content: m.Content, Name: m.Name, ToolCallID: m.ToolCallID,
		}, nil
	}
	return message.SerializedMessage{}, fmt.Errorf("a %T is not a runtime message", m)
}
