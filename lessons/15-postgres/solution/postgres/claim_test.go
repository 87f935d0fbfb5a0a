package postgres_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/shared/exercisetest"
)

func (s site) claim(thread, otherwise string) int64 {
	token, err := s.db.Claim(s.t.Context(), thread, time.Hour)
	require.NoError(s.t, err, otherwise)
	require.Equal(s.t, value[int64](s, "SELECT coalesce(max(token), -1) FROM leases WHERE thread = $1", []byte(thread)), token,
		"The token that Claim returned is not the one in the thread's row.")
	return token
}

func (s site) leases() string {
	return value[string](s, "SELECT coalesce(string_agg(format('token %s until %s', token, expires), ', ' ORDER BY token), 'none') FROM leases")
}

const free = "Claim failed on a thread that nobody holds."

func TestExercise2_RefusesASecondReplica(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Every run begins with a claim. If Postgres calls a column ambiguous, say whose it is: leases.expires or excluded.expires.")
	s, names := newSite(x), x.Cities(2)
	x.Given("replica A claims %q, and then replica B does", names[0])
	s.claim(names[0], free)
	x.Why("Lesson 08's lease is a map in one process. Another replica cannot see it, so both would run the thread and pay the model.")
	before := s.leases()
	_, err := open(x, s.url).Claim(t.Context(), names[0], time.Minute)
	require.ErrorIs(x, err, lease.ErrBusy, "B's claim did not fail with lease.ErrBusy.")
	require.Equal(x, before, s.leases(), "B's claim was refused, and still changed A's lease.")
	s.claim(names[1], "Another thread was refused too.")
}

func TestExercise2_LastsForItsTerm(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Replicas' clocks differ. If the database's clock sets every expiry and reads every expiry, that does not matter.")
	s := newSite(x)
	s.hold("expired", -1, -time.Hour)
	// A trigger shares its statement's now(), so it sees the term exactly.
	s.exec(`CREATE TABLE seen (term interval);
		CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO seen VALUES (NEW.expires - now()); RETURN NULL; END';
		CREATE TRIGGER see AFTER INSERT OR UPDATE ON leases FOR EACH ROW EXECUTE FUNCTION see()`)
	for _, thread := range []string{"new", "expired"} {
		term := time.Duration(1+x.IntN(500))*time.Minute + 250*time.Millisecond
		x.Given("Claim(%q, %v)", thread, term)
		_, err := s.db.Claim(t.Context(), thread, term)
		require.NoError(x, err, free)
		got := value[time.Duration](s, "WITH last AS (DELETE FROM seen RETURNING term) SELECT coalesce(max(term), '0') FROM last")
		require.Equal(x, term.String(), got.String(), "The expiry is not the database's now() plus the term.")
	}
}

func TestExercise2_TakesOverAnExpiredLease(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A dead replica frees nothing, so its lease must run out. If it was only frozen it will wake, and its old token must be worth nothing.")
	s, thread := newSite(x), x.City()
	x.Given("replica A claims %q, its lease expires, and replica B claims it", thread)
	old := s.claim(thread, free)
	latest := s.claim("another thread", free)
	s.expire()
	next := s.claim(thread, "B could not take the thread.")
	require.Greater(x, next, latest, "B's token is not a new one from nextval('tokens').")

	x.Given("replica B has taken %q over; A wakes, and frees it with its old token", thread)
	require.NoError(x, s.db.Free(t.Context(), thread, old), "Free failed.")
	_, err := s.db.Claim(t.Context(), thread, time.Hour)
	require.ErrorIs(x, err, lease.ErrBusy, "A's late Free ended B's lease.")

	x.Given("B's lease expires too, nobody takes it over, and B frees it")
	s.expire()
	require.NoError(x, s.db.Free(t.Context(), thread, next), "Free failed.")
	require.Equal(x, 1, s.count("leases"), "Free left a row that still had its token.")
}

func TestExercise2_FreesOneThread(t *testing.T) {
	x := exercisetest.Begin(t)
	const bytes = `Pass the thread as a []byte. A string goes as text, where \x61 is an escape and U+0000 is refused.`
	x.Why(bytes)
	s, tokens := newSite(x), map[string]int64{}
	for _, thread := range awkward {
		x.Given("the thread %q, beside others among %q", thread, awkward)
		tokens[thread] = s.claim(thread, free)
	}
	for _, thread := range awkward {
		x.Given("%d threads are held; %q is freed, and claimed again", len(awkward), thread)
		x.Why("The next turn must not wait for an expiry. " + bytes)
		require.NoError(x, s.db.Free(t.Context(), "another", tokens[thread]), "Free failed where there was nothing to do.")
		require.NoError(x, s.db.Free(t.Context(), thread, tokens[thread]), "Free failed.")
		require.Equal(x, len(awkward)-1, s.count("leases"), "The wrong number of leases is left: Free did not delete just that thread's row.")
		x.Why("A token that came round again would let an old run write.")
		require.Greater(x, s.claim(thread, free), tokens[thread], "The second token is not a new one.")
	}
}

func TestExercise2_HasOneWinner(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Between a SELECT that finds the thread free and the write that takes it, another replica can do both. Look and take in one statement.")
	s := newSite(x)
	s.hold("expired", -1, -time.Hour)
	for _, thread := range []string{"new", "expired"} {
		x.Given("replica B's claim on the %s thread is written, and not yet committed, when replica A claims it", thread)
		rival := fmt.Sprintf(`INSERT INTO leases VALUES ('%s', -2, now() + interval '1 hour')
			ON CONFLICT (thread) DO UPDATE SET token = -2, expires = excluded.expires`, thread)
		err := s.during(rival, func() error {
			_, err := s.db.Claim(t.Context(), thread, time.Hour)
			return err
		}, func() {})
		require.ErrorIs(x, err, lease.ErrBusy, "A's claim did not fail with lease.ErrBusy.")
	}
}

func TestExercise2_ReportsOtherFailures(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Busy tells the user to wait for an answer. If the database is at fault, none is coming.")
	s := newSite(x)
	s.exec("DROP TABLE leases")
	x.Given("the table is missing")
	_, err := s.db.Claim(t.Context(), "a", time.Hour)
	x.Solved(err)
	require.Error(x, err, "Claim reported success.")
	require.NotErrorIs(x, err, lease.ErrBusy, "Claim called the thread busy.")
	err = s.db.Free(t.Context(), "a", 1)
	x.Solved(err)
	require.Error(x, err, "Free reported success.")
}
