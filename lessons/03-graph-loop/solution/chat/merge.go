package chat

import (
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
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
	merged := slices.Clone(history)
	places := make(map[string]int, len(history))
	for i, m := range history {
		places[m.MessageID()] = i
	}
	for _, m := range update {
		id := m.MessageID()
		place, known := places[id]
		switch {
		case id == "":
			return nil, ErrNoID
		case isRemove(m) && id == All:
			merged = nil
			clear(places)
		case known:
			merged[place] = m // a Remove holds the place until the end
		case isRemove(m):
			return nil, fmt.Errorf("removing %q: %w", id, ErrUnknownID)
		default:
			places[id] = len(merged)
			merged = append(merged, m)
		}
	}
	return slices.DeleteFunc(merged, isRemove), nil
}

func isRemove(m message.BaseMessage) bool { return m.Type() == TypeRemove }
