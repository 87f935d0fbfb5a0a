package chat

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/errkind"
)

// TypeRemove is the type of a Remove.
const TypeRemove message.Type = "remove"

// All is the id with which a Remove removes every message before it.
const All = "__remove_all__"

// The ways in which an update's messages can be wrong.
var (
	ErrNoID      = errkind.New(errkind.NoID, "a message has no id: make the update with chat.Add")
	ErrUnknownID = errkind.New(errkind.UnknownID, "no message has this id")
)

// Remove stands among an update's messages and removes the one with its id.
// It never becomes part of a conversation.
type Remove struct{ ID string }

// MessageID returns the id of the message to remove.
func (r Remove) MessageID() string { return r.ID }

// WithID returns a Remove for another message.
func (Remove) WithID(id string) message.BaseMessage { return Remove{ID: id} }

// Type returns TypeRemove.
func (Remove) Type() message.Type { return TypeRemove }

// Text returns nothing.
func (Remove) Text() string { return "" }
