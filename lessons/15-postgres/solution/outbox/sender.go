package outbox

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/12-interrupts/solution/notice"
)

// KeyOf returns the key of the tool call that is running under ctx. Its Place is
// the Key of checkpoint.Here, and its Thread is the id of the outermost thread.
//
// It fails with ErrNoKey if the run has no thread. It also does if percall.Call
// finds no call: calls that share a task would share a key.
func KeyOf(ctx context.Context) (Key, error) {
	place, saved := checkpoint.Here(ctx)
	if _, alone := percall.Call(ctx); !saved || !alone {
		return Key{}, ErrNoKey
	}
	return Key{Thread: place.Outermost().ThreadID(), Place: place.Key()}, nil
}

// Sender returns a sender that adds each alert to box, under KeyOf its call.
//
// If either of those fails, it returns the error marked with graph.Halt. An Add
// that failed may have taken effect, so the model must not hear that it did not.
func Sender(box Outbox) notice.Sender {
	return func(ctx context.Context, a notice.Alert) error {
		key, err := KeyOf(ctx)
		if err == nil {
			err = box.Add(ctx, key, a)
		}
		return graph.Halt(err) // which is nil if err is
	}
}
