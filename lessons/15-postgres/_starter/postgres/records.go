package postgres

import (
	"context"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/exercise"
)

// Append inserts record as one row of the table "records". The thread's id and
// the record's Kind and Data may hold any bytes. If the key (thread, seq) is
// taken, as IsDuplicate tells, it fails with store.ErrConflict. Any other
// failure is returned too, but not as a conflict.
func (db *DB) Append(ctx context.Context, thread string, record store.Record) error {
	// TODO: insert one row with db.Exec. The table is declared in schema.sql.
	// TODO: tell a conflict from any other failure.
	return exercise.Unsolved("15.1")
}

// Read returns at most limit of the thread's records whose Seq is less than
// before, newest first. A limit of 0 or less gives none. Read returns any
// failure of the query.
func (db *DB) Read(ctx context.Context, thread string, before int64, limit int) ([]store.Record, error) {
	// TODO: select the rows asked for with Query, which is in db.go. Its scan
	// function takes a pgx.CollectableRow, from github.com/jackc/pgx/v5.
	return nil, exercise.Unsolved("15.1")
}
