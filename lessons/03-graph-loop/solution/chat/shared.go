package chat

import (
	"slices"
	"sync"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// sharedMessages is what several states know about the array of messages that
// they share. A State points to one, or to none if it came from a literal or from
// JSON.
type sharedMessages struct {
	mu  sync.Mutex
	all Messages        // the longest list in the array; each state sees a start of it
	ids map[string]bool // of all; made when first needed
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
	if grown, ok := s.shared.grow(s.Messages, update); ok {
		s.Messages = grown
		return s, nil
	}
	merged, err := Merge(s.Messages, update)
	if err != nil {
		return State{}, err
	}
	s.Messages, s.shared = share(merged)
	return s, nil
}

func share(messages Messages) (Messages, *sharedMessages) {
	messages = slices.Clip(messages)
	return messages, &sharedMessages{all: messages}
}

// grow returns history followed by added, if that is what Merge would return
// and it can be had without a copy. Only the state that sees all of the array's
// messages may append. An older one would overwrite what a newer one can see.
func (s *sharedMessages) grow(history, added Messages) (Messages, bool) {
	if s == nil || len(history) == 0 {
		return nil, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	seesAll := len(history) == len(s.all) && &history[0] == &s.all[0]
	if !seesAll {
		return nil, false
	}
	if s.ids == nil {
		s.ids = make(map[string]bool, len(s.all))
		for _, m := range s.all {
			s.ids[m.MessageID()] = true
		}
	}
	for _, m := range added {
		if !s.isNew(m) {
			s.ids = nil // it may hold ids of this update, which is not being added
			return nil, false
		}
		s.ids[m.MessageID()] = true
	}
	s.all = append(s.all, added...)
	return slices.Clip(s.all), true // with no spare room, a caller's append must copy
}

func (s *sharedMessages) isNew(m message.BaseMessage) bool {
	return m.Type() != TypeRemove && m.MessageID() != "" && !s.ids[m.MessageID()]
}
