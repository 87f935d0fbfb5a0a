package sqlite

import (
	"context"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/exercise"
)

// Append inserts record as one row of the table "records", with its time in
// microseconds since 1970. If the key (thread, seq) is taken, as IsDuplicate
// tells, it fails with store.ErrConflict. Any other failure is returned too, but
// not as a conflict.
func (s *Store) Append(ctx context.Context, thread string, record store.Record) error {
	// TODO: insert one row through s.DB. The table is declared in open.go.
	// TODO: tell a conflict from any other failure.
	return exercise.Unsolved("5.5")
}

// Read returns at most limit of the thread's records whose Seq is less than
// before, newest first. A limit of 0 or less gives none. Read returns any
// failure of the query, and leaves no rows open.
func (s *Store) Read(ctx context.Context, thread string, before int64, limit int) ([]store.Record, error) {
	// TODO: select the rows asked for, and scan each into a record.
	return nil, exercise.Unsolved("5.5")
}
