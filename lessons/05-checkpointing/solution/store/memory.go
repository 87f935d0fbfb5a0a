package store

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// Memory is a Store that lasts as long as its process. Its zero value is ready
// to use, by any number of goroutines at once.
type Memory struct {
	mu      sync.Mutex
	threads map[string][]Record // each in order of Seq
}

// Append adds a copy of record to the thread's log. It fails with ErrConflict
// if the thread has a record with that Seq, and with ctx.Err() if ctx has ended.
// Writers number their records 1, 2, 3… and leave no gaps.
func (m *Memory) Append(ctx context.Context, thread string, record Record) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	log := m.threads[thread]
	place, taken := slices.BinarySearchFunc(log, record.Seq, bySeq)
	if taken {
		return ErrConflict
	}
	if m.threads == nil {
		m.threads = map[string][]Record{}
	}
	record.Data = slices.Clone(record.Data)
	m.threads[thread] = slices.Insert(log, place, record)
	return nil
}

// Read returns copies of at most limit of the thread's records whose Seq is
// less than before, newest first. An unknown thread has none, and a limit of 0
// or less gives none. It fails with ctx.Err() if ctx has ended.
func (m *Memory) Read(ctx context.Context, thread string, before int64, limit int) ([]Record, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	log := m.threads[thread]
	end, _ := slices.BinarySearchFunc(log, before, bySeq)
	var found []Record
	for i := end - 1; i >= 0 && len(found) < limit; i-- {
		record := log[i]
		record.Data = slices.Clone(record.Data)
		found = append(found, record)
	}
	return found, nil
}

func bySeq(record Record, seq int64) int { return cmp.Compare(record.Seq, seq) }
