package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
)

// AppendIfHeld is Append for the holder of a lease. Unless the thread's row in
// "leases" has this token and has not expired, it writes nothing and fails with
// lease.ErrLost. Its other failures are those of Append.
//
// The check and the write are one act. However they are timed, no record goes in
// after another replica has taken the thread over, or while it is doing so.
func (db *DB) AppendIfHeld(ctx context.Context, thread string, token int64, record store.Record) error {
	// TODO: a replica that freezes in here can wake up and write to a thread that
	// is no longer its own. Find where, and fix it.
	holders, err := Query(ctx, db, pgx.RowTo[int64],
		"SELECT token FROM leases WHERE thread = $1 AND token = $2 AND expires > now()",
		[]byte(thread), token)
	if err != nil {
		return err
	}
	if len(holders) == 0 {
		return lease.ErrLost
	}
	return db.Append(ctx, thread, record)
}
