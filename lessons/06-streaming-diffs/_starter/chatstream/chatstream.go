package chatstream

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/exercise"
)

// StreamChat is RunChat with a memory, reported as it happens. It starts a run
// of thread on input alone, and yields that run's events of the given modes.
// Messages keep their ids, and one that has none gets one. If input cannot be
// converted, it yields just that error, and the thread is as it was.
func StreamChat(ctx context.Context, thread conversation.Thread, input []message.SerializedMessage, modes stream.Mode) iter.Seq2[Event, error] {
	// TODO: convert the input (package convert), and make an update of it (package chat).
	// TODO: start a run of the thread, and return its events.
	return func(yield func(Event, error) bool) { yield(Event{}, exercise.Unsolved("6.4")) }
}
