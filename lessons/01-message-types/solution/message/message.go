// Package message declares the three forms that one message takes.
//
// A [ChatMessage] is what a chat page shows. A [SerializedMessage] is what a
// database keeps. A [BaseMessage] is what the running agent works with. Each
// form changes for its own reasons, so each has its own type: a new field on
// the page never reaches the database by accident.
//
// Treat a message as a value that never changes. Copies of it share its
// slices, so make a new message rather than editing one in place.
//
// Role: runtime.
package message

import (
	"encoding/json"
	"fmt"

	"example.com/agent-workbook/shared/errkind"
)

// Role says which side of a chat page a message is on.
type Role string

// A page has two sides, and so two roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
)

// ChatMessage is a page message.
type ChatMessage struct {
	ID          string   `json:"id"`
	Role        Role     `json:"role"`
	Content     string   `json:"content"`
	Attachments []string `json:"attachments,omitempty"` // URLs of images
}

// Type says what a message is to the agent.
type Type string

// The agent knows four types of message. A page shows only the first two.
const (
	TypeHuman  Type = "human"
	TypeAI     Type = "ai"
	TypeSystem Type = "system"
	TypeTool   Type = "tool"
)

// StoredFormat is the version of the JSON of a SerializedMessage. It rises
// only if a key changes its meaning; adding a key does not raise it.
const StoredFormat = 1

// SerializedMessage is a stored message: plain data that goes to JSON and
// back, whatever its type.
type SerializedMessage struct {
	ID      string  `json:"id"`
	Type    Type    `json:"type"`
	Content Content `json:"content"`
	Name    string  `json:"name,omitempty"`

	// Only an AI message has these.
	ToolCalls    []ToolCall      `json:"tool_calls,omitempty"`
	Usage        Usage           `json:"usage,omitzero"`
	FinishReason string          `json:"finish_reason,omitempty"`
	Reasoning    string          `json:"reasoning,omitempty"`
	Opaque       json.RawMessage `json:"opaque,omitempty"`

	// Only a tool message has these.
	ToolCallID string `json:"tool_call_id,omitempty"`
	IsError    bool   `json:"is_error,omitempty"`
}

// Usage is what one reply cost, in tokens: the word pieces that a model reads
// and writes.
type Usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	TotalTokens      int `json:"total_tokens"`

	CachedTokens    int `json:"cached_tokens,omitzero"`    // of PromptTokens, those read from the server's cache
	ReasoningTokens int `json:"reasoning_tokens,omitzero"` // of CompletionTokens, those spent on thinking
}

// FieldError says which field of a message is wrong, by its name in JSON.
type FieldError struct {
	Field   string
	Problem string
}

func (e *FieldError) Error() string { return fmt.Sprintf("%s: %s", e.Field, e.Problem) }

// ErrorKind names the failure for programs.
func (e *FieldError) ErrorKind() string { return errkind.BadMessage }
