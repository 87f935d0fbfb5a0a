package message

import "strings"

// ReasoningBytes returns the size of what may go back to a model with m, beside
// its text and calls: its reasoning, whether readable or encrypted, and the
// signatures of its calls. Lesson 10 counts it towards a request's size.
func (m AIMessage) ReasoningBytes() int {
	size := len(m.Reasoning)
	if strings.Contains(string(m.Opaque), "reasoning") { // any other Opaque is never sent
		size += len(m.Opaque)
	}
	for _, call := range m.ToolCalls {
		size += len(call.Opaque)
	}
	return size
}
