package sqlite

import (
	"context"
	"time"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// Append inserts record as one row of the table "records", with its time in
// microseconds since 1970. If the key (thread, seq) is taken, as IsDuplicate
// tells, it fails with store.ErrConflict. Any other failure is returned too, but
// not as a conflict.
func (s *Store) Append(ctx context.Context, thread string, record store.Record) error {
	_, err := s.DB.ExecContext(ctx,
		"INSERT INTO records (thread, seq, parent, kind, time, data) VALUES (?, ?, ?, ?, ?, ?)",
		thread, record.Seq, record.Parent, record.Kind, record.Time.UnixMicro(), record.Data)
	if IsDuplicate(err) {
		return store.ErrConflict
	}
	return err
}

// Read returns at most limit of the thread's records whose Seq is less than
// before, newest first. A limit of 0 or less gives none. Read returns any
// failure of the query, and leaves no rows open.
func (s *Store) Read(ctx context.Context, thread string, before int64, limit int) ([]store.Record, error) {
	rows, err := s.DB.QueryContext(ctx,
		"SELECT seq, parent, kind, time, data FROM records WHERE thread = ? AND seq < ? ORDER BY seq DESC LIMIT ?",
		thread, before, max(limit, 0))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []store.Record
	for rows.Next() {
		var record store.Record
		var micros int64
		if err := rows.Scan(&record.Seq, &record.Parent, &record.Kind, &micros, &record.Data); err != nil {
			return nil, err
		}
		record.Time = time.UnixMicro(micros).UTC()
		found = append(found, record)
	}
	return found, rows.Err()
}
