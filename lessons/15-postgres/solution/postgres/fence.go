package postgres

import (
	"context"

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
	// FOR SHARE makes a takeover wait for this statement, or this one for the takeover.
	written, err := db.Exec(ctx, `
		INSERT INTO records (thread, seq, parent, kind, time, data)
		SELECT thread, $3, $4, $5, $6, $7 FROM leases
		WHERE thread = $1 AND token = $2 AND expires > now()
		FOR SHARE`,
		[]byte(thread), token, record.Seq, record.Parent, []byte(record.Kind), record.Time, record.Data)
	switch {
	case IsDuplicate(err):
		return store.ErrConflict
	case err == nil && written == 0:
		return lease.ErrLost
	}
	return err
}
