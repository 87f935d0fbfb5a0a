package message

import (
	"crypto/rand"
	"slices"
)

// NewID returns a random message id. A counter would not do: it starts again
// in the next process, and a repeated id replaces the message that has it.
func NewID() string { return rand.Text()[:16] }

// NewCallID returns a random id for a tool call: nine letters or digits, the
// one shape that every provider accepts.
func NewCallID() string { return rand.Text()[:9] }

// Identified returns m ready to join a history: with a new id of its own, and
// with a new id for each call whose id is missing or repeats an earlier one.
func (m AIMessage) Identified() AIMessage {
	m.ID, m.reserved = m.TakeID(), nil
	m.ToolCalls = slices.Clone(m.ToolCalls)
	taken := make(map[string]bool, len(m.ToolCalls))
	for i, call := range m.ToolCalls {
		if call.ID == "" || taken[call.ID] {
			m.ToolCalls[i].ID = NewCallID()
		}
		taken[call.ID] = true
	}
	return m
}

// Reserve returns m with id set aside for it. A streamed reply needs that: its
// first token names the message before the message exists. See lesson 06.
func (m AIMessage) Reserve(id string) AIMessage {
	m.reserved = make(chan string, 1)
	m.reserved <- id
	return m
}

// TakeID returns the id that is reserved for m, or else a new one. A reserved id
// is given out once, so a cached reply that is used twice makes two messages.
func (m AIMessage) TakeID() string {
	select {
	case id := <-m.reserved:
		return id
	default:
		return NewID()
	}
}
