package timetravel

import (
	"context"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/shared/exercise"
)

// History returns an Entry for every checkpoint of thread, on every branch,
// oldest first. A new thread has none. An entry has its checkpoint's id, Parent,
// Time, Writes, Next and Memo, and the State that it made.
//
// A checkpoint's state is its parent's with its own writes reduced in. The
// parent need not be the checkpoint before it in the log. History reduces each
// write once, so its time is linear in the length of the thread.
//
// It fails if the thread cannot be read, or if the reducer refuses a write.
func History[S, U any](ctx context.Context, thread checkpoint.Thread[S, U]) ([]Entry[S, U], error) {
	// TODO: read every checkpoint (thread.Checkpoints).
	// TODO: work out the state of each (thread.Graph.Reduce), and make its Entry.
	return nil, exercise.Unsolved("13.1")
}
