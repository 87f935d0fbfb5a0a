package chatstream

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

// StreamChat is RunChat with a memory, reported as it happens. It starts a run
// of thread on input alone, and yields that run's events of the given modes.
// Messages keep their ids, and one that has none gets one. If input cannot be
// converted, it yields just that error, and the thread is as it was.
func StreamChat(ctx context.Context, thread conversation.Thread, input []message.SerializedMessage, modes stream.Mode) iter.Seq2[Event, error] {
	messages, err := convert.ToRuntimeMessages(input)
	if err != nil {
		return func(yield func(Event, error) bool) { yield(Event{}, err) }
	}
	return stream.Events(ctx, thread.Start(chat.Add(messages...)), modes)
}
