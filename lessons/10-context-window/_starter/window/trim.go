package window

import (
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// Trim returns as much of messages as fits in budget tokens, in order, and
// leaves messages as they are. If all fit, it drops nothing.
//
// It drops whole old turns first, oldest first. Only when none is left does it
// drop groups of the current turn, oldest first. A group is an AI message with
// all that follows it up to the next one: its results, or its reminder.
//
// It always keeps the system prompt, the question and the newest group. If those
// do not fit, it returns ErrCannotFit.
func Trim(messages []message.BaseMessage, budget int) ([]message.BaseMessage, error) {
	// TODO: a server refuses some of these requests.
	// TODO: others open with an answer whose question is gone.
	// TODO: and sometimes the model asks for the same result for ever.
	if Total(messages) <= budget {
		return messages, nil
	}
	parts := Split(messages)
	turn := slices.Concat(parts.Question, parts.Work)
	if room := budget - Total(turn); Total(parts.Prompt) <= room {
		before := slices.Concat(parts.Prompt, parts.Old)
		kept := KeepLast(before, Keep{Max: room, System: true})
		return slices.Concat(kept, turn), nil
	}
	room := budget - Total(parts.Prompt) - Total(parts.Question)
	work := KeepLast(parts.Work, Keep{Max: room})
	if room < 0 {
		return nil, ErrCannotFit
	}
	return slices.Concat(parts.Prompt, parts.Question, work), nil
}
