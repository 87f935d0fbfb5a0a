package store

import (
	"context"
	"sync"

	"example.com/agent-workbook/shared/exercise"
)

// Memory is a Store that lasts as long as its process. Its zero value is ready
// to use, by any number of goroutines at once.
type Memory struct {
	mu      sync.Mutex
	threads map[string][]Record // nil until you make it
}

// Append adds a copy of record to the thread's log. It fails with ErrConflict
// if the thread has a record with that Seq, and with ctx.Err() if ctx has ended.
// Writers number their records 1, 2, 3… and leave no gaps.
func (m *Memory) Append(ctx context.Context, thread string, record Record) error {
	// TODO: refuse an ended context, and a Seq that is taken.
	// TODO: keep a copy of the record that the caller cannot change.
	return exercise.Unsolved("5.1")
}

// Read returns copies of at most limit of the thread's records whose Seq is
// less than before, newest first. An unknown thread has none, and a limit of 0
// or less gives none. It fails with ctx.Err() if ctx has ended.
func (m *Memory) Read(ctx context.Context, thread string, before int64, limit int) ([]Record, error) {
	// TODO: refuse an ended context.
	// TODO: return copies of the records asked for, newest first.
	return nil, exercise.Unsolved("5.1")
}
