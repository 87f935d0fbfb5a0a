package outbox

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/12-interrupts/solution/notice"
	"example.com/agent-workbook/shared/exercise"
)

// KeyOf returns the key of the tool call that is running under ctx. Its Place is
// the Key of checkpoint.Here, and its Thread is the id of the outermost thread.
//
// It fails with ErrNoKey if the run has no thread. It also does if percall.Call
// finds no call: calls that share a task would share a key.
func KeyOf(ctx context.Context) (Key, error) {
	// TODO: find where this call stands. Package checkpoint is lesson 05's, and
	// percall is lesson 11's.
	return Key{}, exercise.Unsolved("15.5")
}

// Sender returns a sender that adds each alert to box, under KeyOf its call.
//
// If either of those fails, it returns the error marked with graph.Halt. An Add
// that failed may have taken effect, so the model must not hear that it did not.
func Sender(box Outbox) notice.Sender {
	return func(ctx context.Context, a notice.Alert) error {
		// TODO: add a to box under its call's key, and stop the run if that fails.
		return graph.Halt(exercise.Unsolved("15.5"))
	}
}
