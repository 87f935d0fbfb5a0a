package sqlite_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/storetest"
	"example.com/agent-workbook/shared/exercisetest"
)

func open(t testing.TB, path string) *sqlite.Store {
	t.Helper()
	s, err := sqlite.Open(t.Context(), path)
	require.NoError(t, err, "The test could not open its database.")
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "threads.db") }

func exec(t testing.TB, s *sqlite.Store, statement string) {
	t.Helper()
	_, err := s.DB.ExecContext(t.Context(), statement)
	require.NoError(t, err, "The test could not prepare its database.")
}

func TestExercise5_ReadFreesItsConnection(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The store has one connection. Rows that are left open keep it, and the next call waits for ever.")
	s := open(x, newPath(t))
	exec(x, s, "INSERT INTO records VALUES ('a', 1, 0, 'step', 0, NULL), ('a', 2, 1, 'step', 0, NULL)")
	x.Given("thread \"a\" has two records, and Read is asked for one")
	_, err := s.Read(t.Context(), "a", store.Newest, 1)
	require.NoError(x, err, "Read failed.")
	require.Zero(x, s.DB.Stats().InUse, "Read returned with its rows still open.")

	exec(x, s, "UPDATE records SET parent = 'not a number'")
	x.Given("a row cannot be scanned: its parent is the text 'not a number'")
	_, err = s.Read(t.Context(), "a", store.Newest, 2)
	require.Error(x, err, "Read hid the error from Scan.")
	require.Zero(x, s.DB.Stats().InUse, "Read failed with its rows still open.")
}

func TestExercise5_KeepsTheContract(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This is the suite that your Memory passed. A thread must behave the same in either store.")
	s := open(x, newPath(t))
	exec(x, s, "PRAGMA synchronous = OFF") // this file need not survive a power cut
	if err := storetest.TestStore(t.Context(), s); err != nil {
		x.Solved(err)
		x.Given("%v", err)
		x.Fatal("The SQLite store broke a rule of store.Store.")
	}
}

func TestExercise5_SharesItsFile(t *testing.T) {
	x := exercisetest.Begin(t)
	path, thread := newPath(t), x.Word()
	one, other := open(x, path), open(x, path)
	record := store.Record{Seq: 1, Kind: "step", Time: time.UnixMicro(1_900_000_000_123_456), Data: []byte(x.City())}
	x.Given("two stores on one file, as in two processes; the first appends record 1")
	x.Why("The file is all that two processes share, so every fact must be in it, in the form that all of them expect.")
	require.NoError(x, one.Append(t.Context(), thread, record), "Append failed.")

	var micros int64
	require.NoError(x, other.DB.QueryRowContext(t.Context(), "SELECT time FROM records").Scan(&micros), "The table has no row with a whole number as its time.")
	require.Equal(x, record.Time.UnixMicro(), micros, "The time in the table is not in microseconds since 1970.")
	found, err := other.Read(t.Context(), thread, store.Newest, 10)
	require.NoError(x, err, "Read failed.")
	require.Len(x, found, 1, "The second store does not see the first one's record.")
	require.ErrorIs(x, other.Append(t.Context(), thread, record), store.ErrConflict, "The second store's record 1 was not refused as a conflict.")
}

func TestExercise5_ReportsOtherFailures(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A failure that is hidden loses a step. One that is called a conflict sends the user to retry in vain.")
	s := open(x, newPath(t))
	exec(x, s, "DROP TABLE records")
	x.Given("the table is missing")
	err := s.Append(t.Context(), "a", store.Record{Seq: 1})
	x.Solved(err)
	require.Error(x, err, "Append reported success.")
	require.NotErrorIs(x, err, store.ErrConflict, "Append called it a conflict.")
	_, err = s.Read(t.Context(), "a", store.Newest, 1)
	require.Error(x, err, "Read reported success.")
}

func TestExercise5_ReportsAQueryThatFailsHalfway(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("rows.Next returns false at the end, and also on a failure. Only rows.Err tells a whole log from half of one.")
	s := open(x, newPath(t))
	exec(x, s, `INSERT INTO records VALUES ('a', 1, 0, 'step', 0, '{'), ('a', 2, 1, 'step', 0, '{}');
		ALTER TABLE records RENAME TO kept;
		CREATE VIEW records AS SELECT thread, seq, parent, kind, time, json(data) AS data FROM kept`)
	x.Given("the database returns record 2, and then fails on record 1")
	_, err := s.Read(t.Context(), "a", store.Newest, 10)
	x.Solved(err)
	require.Error(x, err, "Read reported success.")
}
