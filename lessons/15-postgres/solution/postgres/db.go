// Package postgres keeps threads, leases and an outbox in PostgreSQL, where any
// number of replicas can share them.
//
// Everything here is one statement at a time, through [DB.Exec] and [Query].
// A statement is atomic by itself, and Postgres finishes it without hearing from
// us again. So a replica holds no connection while it waits for the model, and
// one that freezes holds no lock.
//
// Role: runtime.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/agent-workbook/shared/errkind"
)

// ErrUnavailable means that Postgres did not answer. The statement may or may
// not have taken effect.
var ErrUnavailable = errkind.New(errkind.Unavailable, "the database is not answering: try again in a moment")

// DB is one replica's way into the database. It is a store.Store, and a
// threads.Lister. Its methods may be called from several goroutines.
type DB struct {
	// Patience is the longest wait for an answer.
	Patience time.Duration

	pool    *pool
	reserve *pool // for renewals and Ping, which must not queue behind a thousand saves
}

// Close closes every connection.
func (db *DB) Close() {
	db.pool.Close()
	db.reserve.Close()
}

// Exec runs one statement, and returns the number of rows that it inserted,
// updated or deleted. In sql, $1 stands for the first of args, and so on.
func (db *DB) Exec(ctx context.Context, sql string, args ...any) (rows int64, err error) {
	err = db.borrow(ctx, db.pool, func(ctx context.Context, conn *pgxpool.Conn) error {
		tag, err := conn.Exec(ctx, sql, args...)
		rows = tag.RowsAffected()
		return err
	})
	return rows, err
}

// Query runs one statement, and returns what scan makes of each of its rows.
// For rows of one column, pgx.RowTo[T] is such a function.
func Query[T any](ctx context.Context, db *DB, scan func(pgx.CollectableRow) (T, error), sql string, args ...any) ([]T, error) {
	return queryOn(ctx, db, db.pool, scan, sql, args...)
}

func queryOn[T any](ctx context.Context, db *DB, pool *pool, scan func(pgx.CollectableRow) (T, error), sql string, args ...any) (found []T, err error) {
	err = db.borrow(ctx, pool, func(ctx context.Context, conn *pgxpool.Conn) error {
		rows, err := conn.Query(ctx, sql, args...)
		if err == nil {
			found, err = pgx.CollectRows(rows, scan)
		}
		return err
	})
	return found, err
}

// Ping fails with ErrUnavailable unless the database answers.
func (db *DB) Ping(ctx context.Context) error {
	return db.borrow(ctx, db.reserve, func(ctx context.Context, conn *pgxpool.Conn) error { return conn.Ping(ctx) })
}

// IsDuplicate reports whether err says that a row's key is taken.
func IsDuplicate(err error) bool { return code(err) == "23505" }

// borrow lends use a connection, for a bounded time.
func (db *DB) borrow(ctx context.Context, pool *pool, use func(context.Context, *pgxpool.Conn) error) error {
	conn, err := pool.queue(ctx, db.Patience)
	if err != nil {
		return unavailable(ctx, err)
	}
	defer conn.Release()
	using, cancel := context.WithTimeout(ctx, db.Patience)
	defer cancel()
	err = use(using, conn)
	switch {
	case err == nil:
		pool.answered.Store(new(time.Now()))
		return nil
	case conn.Conn().IsClosed() || code(err) == readOnly:
		if ctx.Err() == nil { // the other connections lead to the same place
			db.pool.Reset()
			db.reserve.Reset()
		}
		return unavailable(ctx, err)
	case strings.HasPrefix(code(err), outOfResources), strings.HasPrefix(code(err), interrupted):
		return unavailable(ctx, err)
	}
	return err
}

// Postgres's codes for errors that pass, and the classes of such codes.
const (
	readOnly       = "25006" // after a failover, the old server
	outOfResources = "53"
	interrupted    = "57" // a timeout, or a shutdown
)

// outage keeps its cause out of its text, which clients see.
type outage struct{ cause error }

func (outage) Error() string { return ErrUnavailable.Error() }
func (outage) Unwrap() error { return ErrUnavailable }

func unavailable(ctx context.Context, cause error) error {
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("asking the database: %w", err)
	}
	return outage{cause}
}

// code returns Postgres's code for err, or "".
func code(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}
