package provider

import (
	"encoding/json"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// Fragment is a piece of a tool call. A field that the server left out, or sent
// as null, is empty. Two calls never share an ID: if a server gives them one,
// [Once] takes it off the later call's fragments.
type Fragment struct {
	Index     *int
	ID, Name  string
	Arguments string
	Opaque    json.RawMessage // what the server wants back with this call
}

// Draft is all that had arrived when a response ended, well or badly.
type Draft struct {
	Content      string // may open with a <think> block
	Reasoning    string // from a field of its own
	Calls        []message.ToolCall
	Usage        message.Usage
	FinishReason string // "length" for a token limit, in any server's words
	Done         bool   // [DONE] arrived, or the response was one plain body
}
