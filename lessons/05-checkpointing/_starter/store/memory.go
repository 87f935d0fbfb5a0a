package store

import (
	"context"

	"example.com/agent-workbook/shared/exercise"
)

// Memory is a Store that lasts as long as its process. Its zero value is ready
// to use, by any number of goroutines at once.
type Memory struct {
	logs logs // reach it only through view and update, which lock it
}

// Append adds a copy of record to the thread's log. It fails with ErrConflict
// if the thread has a record with that Seq, and with ctx.Err() if ctx has ended.
// Writers number their records 1, 2, 3… and leave no gaps.
func (m *Memory) Append(ctx context.Context, thread string, record Record) error {
	// TODO: refuse an ended context.
	return m.logs.update(thread, func(log []Record) ([]Record, error) {
		// TODO: refuse a Seq that is taken.
		// TODO: return log with a copy of the record that the caller cannot change.
		return nil, exercise.Unsolved("5.1")
	})
}

// Read returns copies of at most limit of the thread's records whose Seq is
// less than before, newest first. An unknown thread has none, and a limit of 0
// or less gives none. It fails with ctx.Err() if ctx has ended.
func (m *Memory) Read(ctx context.Context, thread string, before int64, limit int) ([]Record, error) {
	// TODO: refuse an ended context.
	// TODO: copy the records asked for out of m.logs.view, newest first.
	return nil, exercise.Unsolved("5.1")
}
