package timetravel

import (
	"context"
	"fmt"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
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
	all, err := thread.Checkpoints(ctx)
	if err != nil {
		return nil, err
	}
	history := make([]Entry[S, U], len(all))
	states := make(map[int64]S, len(all))
	for i, saved := range all {
		state := states[saved.Parent]
		for _, write := range saved.Writes {
			state, err = thread.Graph.Reduce(state, write.Update)
			if err != nil {
				return nil, fmt.Errorf("checkpoint %d: %w", saved.ID, err)
			}
		}
		states[saved.ID] = state
		history[i] = Entry[S, U]{Step: saved.Step(state), Parent: saved.Parent, Time: saved.Time}
		history[i].Writes = saved.Writes
	}
	return history, nil
}
