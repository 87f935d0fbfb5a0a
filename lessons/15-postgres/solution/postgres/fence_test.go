package postgres_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease/leasetest"
	"example.com/agent-workbook/lessons/15-postgres/solution/postgres"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise4_WritesForTheHolder(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Every step of every run is saved this way, so it must keep all that Append keeps.")
	s := newSite(x)
	for i, thread := range awkward {
		token := int64(100*i + x.IntN(100))
		s.hold(thread, token, time.Hour)
		x.Given("%q is held with token %d, and its holder appends", thread, token)
		record := store.Record{Seq: 5, Parent: 3, Kind: "note " + thread, Time: time.UnixMicro(1_900_000_000_123_456).UTC(), Data: []byte(x.Word() + "\x00")}
		require.NoError(x, s.db.AppendIfHeld(t.Context(), thread, token, record), "The holder could not write.")
		require.ErrorIs(x, s.db.AppendIfHeld(t.Context(), thread, token, record), store.ErrConflict, "The same Seq again was not refused as a conflict.")
		found, err := s.db.Read(t.Context(), thread, store.Newest, 10)
		require.NoError(x, err, "Read failed.")
		require.Len(x, found, 1, "The thread does not hold just that record.")
		found[0].Time = found[0].Time.UTC()
		require.Equal(x, record, found[0], "The record came back changed.")
	}
}

func TestExercise4_RefusesAnyoneElse(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A replica that wakes from a freeze believes that it still holds its thread. Only the database knows better.")
	s := newSite(x)
	s.hold("taken over", 8, time.Hour)
	s.hold("expired", 7, -time.Millisecond)
	s.hold("another thread", 7, time.Hour)
	for _, thread := range []string{"taken over", "expired", "freed"} {
		x.Given("a run with token 7 appends, and its lease is %s", thread)
		require.ErrorIs(x, s.db.AppendIfHeld(t.Context(), thread, 7, step(1)), lease.ErrLost, "AppendIfHeld did not fail with lease.ErrLost.")
		require.Zero(x, s.count("records"), "The record was written all the same.")
	}
	s.exec("DROP TABLE leases")
	x.Given("the table leases is missing")
	err := s.db.AppendIfHeld(t.Context(), "a", 7, step(1))
	require.Error(x, err, "AppendIfHeld reported success.")
	require.NotErrorIs(x, err, lease.ErrLost, "AppendIfHeld called a failure of the database a lost lease.")
}

const takeover = "UPDATE leases SET token = 8, expires = now() + interval '1 hour'"

func TestExercise4_LeavesNoGapAfterItsCheck(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A replica can freeze between any two statements. If it writes after B has loaded the thread, it takes B's number, and the dead run wins.")
	s := newSite(x)
	s.hold("a", 7, time.Hour)
	x.Given("A  appends with token 7, and is held up just before its INSERT\nB  takes the thread over, with token 8\nA  goes on")
	err := s.during("LOCK TABLE records", func() error { return s.db.AppendIfHeld(t.Context(), "a", 7, step(1)) }, func() { s.exec(takeover) })
	if s.count("records") > 0 {
		x.Mismatch("lease.ErrLost, and no record", "A's record in B's thread", "A wrote after the takeover.")
	}
	require.ErrorIs(x, err, lease.ErrLost, "AppendIfHeld did not fail with lease.ErrLost.")
}

func TestExercise4_WaitsForATakeoverUnderWay(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A plain SELECT reads a row as it was last committed, even inside an INSERT. To wait for a change that is under way, it must lock the row.")
	s := newSite(x)
	s.hold("a", 7, time.Hour)
	x.Given("B  has written token 8, and not yet committed\nA  appends with token 7\nB  commits")
	err := s.during(takeover, func() error { return s.db.AppendIfHeld(t.Context(), "a", 7, step(1)) }, func() {})
	if s.count("records") > 0 {
		x.Mismatch("lease.ErrLost, and no record", "A's record in B's thread", "A wrote during the takeover.")
	}
	require.ErrorIs(x, err, lease.ErrLost, "AppendIfHeld did not fail with lease.ErrLost.")

	x.Given("the holder's own renewal is under way when it appends")
	x.Why("A row that is locked is not always a lease that is lost.")
	err = s.during("UPDATE leases SET expires = expires + interval '1 hour'", func() error { return s.db.AppendIfHeld(t.Context(), "a", 8, step(1)) }, func() {})
	require.NoError(x, err, "The holder could not write.")
}

// This puts exercises 15.1 to 15.4 together, under the suite of lesson 08.
func TestExercise4_MakesALeaser(t *testing.T) {
	x := exercisetest.Begin(t)
	s := newSite(x)
	leasetest.Run(x, func(testing.TB) (lease.Leaser, store.Store) {
		s.exec("DELETE FROM records; DELETE FROM leases")
		return postgres.NewLeaser(s.db, time.Hour), s.db
	})
}
