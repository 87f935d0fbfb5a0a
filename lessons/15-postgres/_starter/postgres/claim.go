package postgres

import (
	"context"
	"time"

	"example.com/agent-workbook/shared/exercise"
)

// Claim takes the thread for the length of term. It puts a row in the table
// "leases", with a new token from nextval('tokens') and an expiry of now() + term
// by the database's clock, and returns the token.
//
// If the thread has a row that has expired, Claim takes its place. If it has one
// that has not, Claim changes nothing and fails with lease.ErrBusy. Of claims that
// race, exactly one wins. Any other failure is returned, but not as ErrBusy.
func (db *DB) Claim(ctx context.Context, thread string, term time.Duration) (token int64, err error) {
	// TODO: take the thread if it is new or its lease has expired, in one statement.
	// TODO: if that gave no token, the thread is busy. Package lease is lesson 08's.
	return 0, exercise.Unsolved("15.2")
}

// Free deletes the thread's row, if that still has this token. If it has not,
// there is nothing to do, which is no error. Free returns any other failure.
func (db *DB) Free(ctx context.Context, thread string, token int64) error {
	// TODO: delete the row, unless the thread is someone else's by now.
	return exercise.Unsolved("15.2")
}
