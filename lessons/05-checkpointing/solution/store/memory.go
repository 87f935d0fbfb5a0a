package store

import (
	"cmp"
	"context"
	"slices"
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
	if err := ctx.Err(); err != nil {
		return err
	}
	record.Data = slices.Clone(record.Data)
	return m.logs.update(thread, func(log []Record) ([]Record, error) {
		place, taken := slices.BinarySearchFunc(log, record.Seq, bySeq)
		if taken {
			return nil, ErrConflict
		}
		return slices.Insert(log, place, record), nil
	})
}

// Read returns copies of at most limit of the thread's records whose Seq is
// less than before, newest first. An unknown thread has none, and a limit of 0
// or less gives none. It fails with ctx.Err() if ctx has ended.
func (m *Memory) Read(ctx context.Context, thread string, before int64, limit int) ([]Record, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var found []Record
	m.logs.view(thread, func(log []Record) {
		end, _ := slices.BinarySearchFunc(log, before, bySeq)
		found = slices.Clone(log[end-min(max(limit, 0), end) : end])
	})
	slices.Reverse(found)
	for i := range found {
		found[i].Data = slices.Clone(found[i].Data)
	}
	return found, nil
}

func bySeq(record Record, seq int64) int { return cmp.Compare(record.Seq, seq) }
