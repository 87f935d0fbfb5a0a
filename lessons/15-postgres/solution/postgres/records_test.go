package postgres_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/storetest"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise1_SharesItsRecords(t *testing.T) {
	x := exercisetest.Begin(t)
	s, thread := newSite(x), x.City()
	x.Given("two replicas on one database; the first appends record 1 to %q", thread)
	x.Why("The database is all that replicas share. What one has saved, any other must be able to load.")
	require.NoError(x, s.db.Append(t.Context(), thread, step(1)), "Append failed.")
	require.Equal(x, 1, s.count("records"), "The number of rows in the table records is wrong.")
	other := open(x, s.url)
	found, err := other.Read(t.Context(), thread, store.Newest, 10)
	require.NoError(x, err, "Read failed.")
	require.Len(x, found, 1, "The second replica does not see the first one's record.")
	require.ErrorIs(x, other.Append(t.Context(), thread, step(1)), store.ErrConflict, "The second replica's record 1 was not refused as a conflict.")
}

func TestExercise1_KeepsAnyText(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why(`Pass each bytea column a []byte. A string goes as text, where U+0000 is refused and \x61 is an escape for "a", so two threads become one.`)
	s := newSite(x)
	for _, thread := range awkward {
		record := step(1)
		record.Kind, record.Data = "answer "+thread, []byte(`{"content":"`+x.Word()+`\u0000"}`)
		x.Given("thread  %q\nKind    %q\nData    %s", thread, record.Kind, record.Data)
		require.NoError(x, s.db.Append(t.Context(), thread, record), "Append failed.")
		found, err := s.db.Read(t.Context(), thread, store.Newest, 10)
		require.NoError(x, err, "Read failed.")
		require.Len(x, found, 1, "Read did not return just that record.")
		require.Equal(x, record.Kind, found[0].Kind, "The Kind came back changed.")
		require.Equal(x, string(record.Data), string(found[0].Data), "The Data came back changed.")
	}
}

func TestExercise1_KeepsTheContract(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This is the suite that your Memory and SQLite stores passed. A thread must behave the same in all three.")
	if err := storetest.TestStore(t.Context(), newSite(x).db); err != nil {
		x.Solved(err)
		x.Given("%v", err)
		x.Fatal("The Postgres store broke a rule of store.Store.")
	}
}

func TestExercise1_ReportsOtherFailures(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A failure that is hidden loses a step. One that is called a conflict sends the user to retry in vain.")
	s := newSite(x)
	s.exec("ALTER TABLE records ALTER parent DROP NOT NULL; INSERT INTO records VALUES ('a', 1, NULL, 'step', now(), NULL)")
	x.Given("a row cannot be scanned: its parent is NULL")
	_, err := s.db.Read(t.Context(), "a", store.Newest, 1)
	x.Solved(err)
	require.Error(x, err, "Read hid the error from Scan.")

	s.exec("DROP TABLE records")
	x.Given("the table is missing")
	err = s.db.Append(t.Context(), "a", step(1))
	x.Solved(err)
	require.Error(x, err, "Append reported success.")
	require.NotErrorIs(x, err, store.ErrConflict, "Append called it a conflict.")
	_, err = s.db.Read(t.Context(), "a", store.Newest, 1)
	require.Error(x, err, "Read reported success.")
}
