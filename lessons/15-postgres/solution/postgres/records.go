package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// Append inserts record as one row of the table "records". The thread's id and
// the record's Kind and Data may hold any bytes. If the key (thread, seq) is
// taken, as IsDuplicate tells, it fails with store.ErrConflict. Any other
// failure is returned too, but not as a conflict.
func (db *DB) Append(ctx context.Context, thread string, record store.Record) error {
	_, err := db.Exec(ctx,
		"INSERT INTO records (thread, seq, parent, kind, time, data) VALUES ($1, $2, $3, $4, $5, $6)",
		[]byte(thread), record.Seq, record.Parent, []byte(record.Kind), record.Time, record.Data)
	if IsDuplicate(err) {
		return store.ErrConflict
	}
	return err
}

// Read returns at most limit of the thread's records whose Seq is less than
// before, newest first. A limit of 0 or less gives none. Read returns any
// failure of the query.
func (db *DB) Read(ctx context.Context, thread string, before int64, limit int) ([]store.Record, error) {
	scan := func(row pgx.CollectableRow) (store.Record, error) {
		var record store.Record
		var kind []byte
		err := row.Scan(&record.Seq, &record.Parent, &kind, &record.Time, &record.Data)
		record.Kind = string(kind)
		return record, err
	}
	return Query(ctx, db, scan,
		"SELECT seq, parent, kind, time, data FROM records WHERE thread = $1 AND seq < $2 ORDER BY seq DESC LIMIT $3",
		[]byte(thread), before, max(limit, 0))
}
