package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
)

// Claim takes the thread for the length of term. It puts a row in the table
// "leases", with a new token from nextval('tokens') and an expiry of now() + term
// by the database's clock, and returns the token.
//
// If the thread has a row that has expired, Claim takes its place. If it has one
// that has not, Claim changes nothing and fails with lease.ErrBusy. Of claims that
// race, exactly one wins. Any other failure is returned, but not as ErrBusy.
func (db *DB) Claim(ctx context.Context, thread string, term time.Duration) (token int64, err error) {
	won, err := Query(ctx, db, pgx.RowTo[int64], `
		INSERT INTO leases (thread, token, expires) VALUES ($1, nextval('tokens'), now() + $2)
		ON CONFLICT (thread) DO UPDATE SET token = excluded.token, expires = excluded.expires
		WHERE leases.expires <= now()
		RETURNING token`,
		[]byte(thread), term)
	if err != nil {
		return 0, err
	}
	if len(won) == 0 {
		return 0, lease.ErrBusy
	}
	return won[0], nil
}

// Free deletes the thread's row, if that still has this token. If it has not,
// there is nothing to do, which is no error. Free returns any other failure.
func (db *DB) Free(ctx context.Context, thread string, token int64) error {
	_, err := db.Exec(ctx, "DELETE FROM leases WHERE thread = $1 AND token = $2", []byte(thread), token)
	return err
}
