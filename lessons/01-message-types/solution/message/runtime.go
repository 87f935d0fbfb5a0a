package message

import (
	"encoding/json"
	"strings"
)

// BaseMessage is a runtime message: a [HumanMessage], [AIMessage],
// [SystemMessage] or [ToolMessage], held by value. LangChain gives it the
// same name. It is never stored as it is, because JSON cannot tell which of
// the four to decode into.
type BaseMessage interface {
	// MessageID tells this message from every other in its conversation.
	MessageID() string
	// WithID returns a copy of the message with another id.
	WithID(id string) BaseMessage
	Type() Type
	// Text is the message's content without its images.
	Text() string
}

// HumanMessage is what the user said.
type HumanMessage struct {
	ID      string
	Content Content
	Name    string
}

// AIMessage is a reply from the model: text, calls of tools, or both.
type AIMessage struct {
	ID           string
	Content      Content
	Name         string
	ToolCalls    []ToolCall
	Usage        Usage
	FinishReason string          // why the model says it stopped
	Reasoning    string          // the model's working, kept apart from its answer: lesson 09
	Opaque       json.RawMessage // what a provider wants to be sent back: lesson 09

	reserved chan string // see Reserve: lesson 06
}

// SystemMessage holds the programmer's instructions to the model.
type SystemMessage struct {
	ID      string
	Content Content
	Name    string
}

// ToolMessage is the result of one tool call.
type ToolMessage struct {
	ID         string
	Content    Content
	Name       string // the tool's name, for people to read
	ToolCallID string // the call that this answers
	IsError    bool   // the content says why the call failed
}

// Human returns a human message with this text and no id yet.
func Human(text string) HumanMessage { return HumanMessage{Content: Text(text)} }

// System returns a system message with this text and no id yet.
func System(text string) SystemMessage { return SystemMessage{Content: Text(text)} }

// AI returns an AI message with this text and these calls, and no id yet.
func AI(text string, calls ...ToolCall) AIMessage {
	return AIMessage{Content: Text(text), ToolCalls: calls}
}

// MessageID returns m.ID.
func (m HumanMessage) MessageID() string { return m.ID }

// WithID returns a copy of m with another id.
func (m HumanMessage) WithID(id string) BaseMessage { m.ID = id; return m }

// Type returns TypeHuman.
func (HumanMessage) Type() Type { return TypeHuman }

// Text returns the text of m's content.
func (m HumanMessage) Text() string { return m.Content.String() }

// MessageID returns m.ID.
func (m AIMessage) MessageID() string { return m.ID }

// WithID returns a copy of m with another id.
func (m AIMessage) WithID(id string) BaseMessage { m.ID, m.reserved = id, nil; return m }

// Type returns TypeAI.
func (AIMessage) Type() Type { return TypeAI }

// Text returns the text of m's content.
func (m AIMessage) Text() string { return m.Content.String() }

// MessageID returns m.ID.
func (m SystemMessage) MessageID() string { return m.ID }

// WithID returns a copy of m with another id.
func (m SystemMessage) WithID(id string) BaseMessage { m.ID = id; return m }

// Type returns TypeSystem.
func (SystemMessage) Type() Type { return TypeSystem }

// Text returns the text of m's content.
func (m SystemMessage) Text() string { return m.Content.String() }

// MessageID returns m.ID.
func (m ToolMessage) MessageID() string { return m.ID }

// WithID returns a copy of m with another id.
func (m ToolMessage) WithID(id string) BaseMessage { m.ID = id; return m }

// Type returns TypeTool.
func (ToolMessage) Type() Type { return TypeTool }

// Text returns the text of m's content.
func (m ToolMessage) Text() string { return m.Content.String() }

// Blank reports whether m has no calls, and no text but white space.
func (m AIMessage) Blank() bool { return len(m.ToolCalls) == 0 && strings.TrimSpace(m.Text()) == "" }
