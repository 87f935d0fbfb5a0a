package chat

import "example.com/agent-workbook/shared/exercise"

// sharedMessages is what several states know about the array of messages that
// they share. A State points to one, or to none if it came from a literal or from
// JSON.
type sharedMessages struct {
	// TODO: choose the fields.
}

// withMessages returns s with the Messages that Merge(s.Messages, update) would
// return, or Merge's error. No message of update is nil.
//
// Merge copies the conversation, so on its own it would make a long one take
// quadratic time. Here the usual update, which only adds new messages to the
// newest state, takes on average a time that does not depend on the length.
//
// No state's messages ever change. That holds when one state is given several
// updates, even at the same time, and when a caller appends to a state's
// Messages, or sets that field to another list.
func (s State) withMessages(update Messages) (State, error) {
	// TODO: add without a copy when that is safe, and leave all else to Merge.
	return State{}, exercise.Unsolved("3.8")
}
