package chat

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercise"
)

// Merge returns history with each message of update merged in, in order:
//
//   - A message with a new id is appended.
//   - A message with a known id replaces the old one, where it stands.
//   - A Remove takes out the message with its id, or fails with ErrUnknownID.
//     If the same update has that id again, a message goes back where the old
//     one stood, and a second Remove is no error.
//   - A Remove whose id is All takes out everything so far, and forgets its ids.
//   - A message without an id, even a Remove, fails with ErrNoID.
//
// Merge changes neither argument, and its result shares no array with them.
func Merge(history, update []message.BaseMessage) ([]message.BaseMessage, error) {
	// TODO: work on a copy of history, and know where each id stands in it.
	// TODO: append, replace or remove for each message of update.
	// A message is a Remove if its Type() is TypeRemove: see remove.go.
	return nil, exercise.Unsolved("3.1")
}
