package chat

import (
	"slices"
	"sync"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// sharedMessages is a short cut past Merge for the usual update, which only
// adds messages. Merge copies the conversation, so on its own it would make a
// long one take quadratic time.
//
// Here a line of states shares one array, each seeing a longer start of it.
// Only the state that sees all of it may append. An older one, as in a fork,
// is sent to Merge, and so never overwrites what a newer state can see.
type sharedMessages struct {
	mu  sync.Mutex
	all Messages
	ids map[string]bool // of all; made when first needed
}

func share(messages Messages) (Messages, *sharedMessages) {
	messages = slices.Clip(messages)
	return messages, &sharedMessages{all: messages}
}

// grow returns history followed by added, if that is what Merge would return
// and it can be had without a copy.
func (s *sharedMessages) grow(history, added Messages) (Messages, bool) {
	if s == nil || len(history) == 0 {
		return nil, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(history) != len(s.all) || &history[0] != &s.all[0] {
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
	return slices.Clip(s.all), true
}

func (s *sharedMessages) isNew(m message.BaseMessage) bool {
	return m != nil && m.Type() != TypeRemove && m.MessageID() != "" && !s.ids[m.MessageID()]
}
