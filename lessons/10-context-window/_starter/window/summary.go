package window

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/exercise"
)

// Summarise sends model the SummaryRequest for previous, turns and budget, with
// stream.Tokens muted. It returns a new summary, whose Text is the reply's text
// and whose Through is the id of the last of turns. turns is not empty.
//
// It fails if model does, and with llm.ErrEmpty if the reply's text is blank.
func Summarise(ctx context.Context, model llm.Model, previous *chat.Summary, turns []message.BaseMessage, budget int) (*chat.Summary, error) {
	// TODO: ask for the summary out of the user's sight, with lesson 06's package stream.
	// TODO: check the reply, and record how far it goes.
	return nil, exercise.Unsolved("10.5")
}

// WithSummary returns a request's messages with summary in place of the old
// turns that it covers: all but Uncovered(Split(messages).Old, summary). It leaves
// messages as they are, and with a nil summary it returns them.
//
// The result has one leading system message, since some servers take no more. It
// holds each text of the Prompt followed by "\n\n", then SummaryHeading, then
// the summary's Text.
func WithSummary(messages []message.BaseMessage, summary *chat.Summary) []message.BaseMessage {
	// TODO: put the summary in the system message, and leave out what it covers.
	return messages
}
