package postgres_test

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/15-postgres/solution/postgres"
	"example.com/agent-workbook/shared/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// site is an empty database, one replica's way into it, and the test's own.
type site struct {
	t    testing.TB
	url  string
	db   *postgres.DB
	conn *pgx.Conn
}

func newSite(t testing.TB) site {
	t.Helper()
	url := pgtest.URL(t)
	return site{t: t, url: url, db: open(t, url), conn: pgtest.Connect(t, url)}
}

func open(t testing.TB, url string) *postgres.DB {
	t.Helper()
	db, err := postgres.Open(t.Context(), url)
	require.NoError(t, err, "The test could not open its database.")
	t.Cleanup(db.Close)
	return db
}

func (s site) exec(sql string, args ...any) {
	s.t.Helper()
	_, err := s.conn.Exec(s.t.Context(), sql, args...)
	require.NoError(s.t, err, "The test could not prepare its database.")
}

func value[T any](s site, sql string, args ...any) T {
	s.t.Helper()
	var v T
	require.NoError(s.t, s.conn.QueryRow(s.t.Context(), sql, args...).Scan(&v), "The test could not read its database.")
	return v
}

func (s site) count(table string) int { return value[int](s, "SELECT count(*) FROM "+table) }

// hold makes a lease without Claim. With less than no time left, it has expired.
func (s site) hold(thread string, token int64, left time.Duration) {
	s.t.Helper()
	s.exec("INSERT INTO leases VALUES ($1, $2, now() + $3)", []byte(thread), token, left)
}

// expire lets every lease run out, with no waiting.
func (s site) expire() { s.exec("UPDATE leases SET expires = now() - interval '1 millisecond'") }

// during runs statement in a transaction, and starts call while that is open.
// Once call has returned or is waiting for it, it runs then, and commits.
func (s site) during(statement string, call func() error, then func()) error {
	s.t.Helper()
	other := site{t: s.t, conn: pgtest.Connect(s.t, s.url)}
	defer other.conn.Close(context.Background()) //nolint:errcheck // after a failure, this frees call
	other.exec("BEGIN; " + statement)
	result := make(chan error, 1)
	go func() { result <- call() }()
	const waiting = "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND $1 = ANY(pg_blocking_pids(pid)))"
	for settled := false; !settled; {
		settled = len(result) > 0 || value[bool](s, waiting, int32(other.conn.PgConn().PID()))
	}
	then()
	other.exec("COMMIT")
	return <-result
}

func step(seq int64) store.Record {
	return store.Record{Seq: seq, Parent: seq - 1, Kind: "step", Time: time.Unix(seq, 0), Data: []byte("{}")}
}

// awkward holds pairs of ids that are one, or are refused, unless they go as bytes.
var awkward = []string{"a", `\x61`, "a\x00", "\xff", "it's"}
