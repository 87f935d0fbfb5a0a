package chatstream

import (
	"context"
	"encoding/json"
	"iter"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

// StreamChat is RunChat with a memory, reported as it happens. It adds input, and
// nothing else, to thread and yields the run's events of the given modes.
// Messages keep their ids, and one that has none gets one. If input cannot be
// converted, it yields just that error, and the thread is as it was.
func StreamChat(ctx context.Context, thread conversation.Thread, input []message.SerializedMessage, modes stream.Mode) iter.Seq2[Event, error] {
	messages, err := convert.ToRuntimeMessages(input)
	if err != nil {
		return func(yield func(Event, error) bool) { yield(Event{}, err) }
	}
	return stream.Events(ctx, thread.Start(chat.Add(messages...)), modes)
}

// Announce returns t with one change: before it starts work, it reports progress
// in a text that holds its name. The reader may answer that by stopping the run.
// So if ctx has ended after the report, it returns ctx.Err() and does no work.
func Announce(t tool.Tool) tool.Tool {
	run := t.Run
	t.Run = func(ctx context.Context, args json.RawMessage) (string, error) {
		stream.Report(ctx, "running "+t.Spec.Name)
		if err := ctx.Err(); err != nil {
			return "", err
		}
		return run(ctx, args)
	}
	return t
}
