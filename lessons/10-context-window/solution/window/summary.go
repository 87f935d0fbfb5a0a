package window

import (
	"context"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

// Summarise sends model the SummaryRequest for previous, turns and budget, with
// stream.Tokens muted. It returns a new summary, whose Text is the reply's text
// and whose Through is the id of the last of turns. turns is not empty.
//
// It fails if model does, and with llm.ErrEmpty if the reply's text is blank.
func Summarise(ctx context.Context, model llm.Model, previous *chat.Summary, turns []message.BaseMessage, budget int) (*chat.Summary, error) {
	reply, err := model(stream.Mute(ctx, stream.Tokens), SummaryRequest(previous, turns, budget))
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(reply.Text()) == "" {
		return nil, llm.ErrEmpty
	}
	return &chat.Summary{Text: reply.Text(), Through: turns[len(turns)-1].MessageID()}, nil
}

// WithSummary returns a request's messages with summary in place of the old
// turns that it covers: all but Uncovered(Split(messages).Old, summary). It leaves
// messages as they are, and with a nil summary it returns them.
//
// The result has one leading system message, since some servers take no more. It
// holds each text of the Prompt followed by "\n\n", then SummaryHeading, then
// the summary's Text.
func WithSummary(messages []message.BaseMessage, summary *chat.Summary) []message.BaseMessage {
	if summary == nil {
		return messages
	}
	parts := Split(messages)
	var texts []string
	for _, m := range parts.Prompt {
		texts = append(texts, m.Text())
	}
	prompt := message.System(strings.Join(append(texts, SummaryHeading+summary.Text), "\n\n"))
	return slices.Concat([]message.BaseMessage{prompt}, Uncovered(parts.Old, summary), parts.Question, parts.Work)
}
