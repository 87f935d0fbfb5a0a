//go:build unix

package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/15-postgres/solution/app"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
	"example.com/agent-workbook/scripts/e2e/rig"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/pgtest"
)

// cluster is what replicas share: a program, a database and a model.
type cluster struct {
	t        testing.TB
	program  string
	postgres *pgtest.Server
	model    *rig.Model
}

const replicaPassword = "hunter2-is-secret"

func (c cluster) start(settings string, args ...string) *rig.Server {
	db := c.postgres.URL + "&password=" + replicaPassword + settings
	replica := rig.Start(c.t, c.program, c.model.Env, append(args, "-live", "-db", db)...)
	c.t.Cleanup(func() {
		for _, private := range []string{replicaPassword, rig.Key, "weather", "Oslo"} {
			require.NotContains(c.t, replica.Output(), private)
		}
	})
	return replica
}

func clientOf(replica *rig.Server) chatclient.Client { return chatclient.Client{URL: replica.URL} }

// chatLater begins a turn, and returns where its error will come.
func chatLater(t testing.TB, replica *rig.Server, thread string, question message.ChatMessage) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, _, err := clientOf(replica).Chat(t.Context(), thread, question)
		result <- err
	}()
	return result
}

func sqlHolds(t testing.TB, conn *pgx.Conn, condition string) (holds bool) {
	require.NoError(t, conn.QueryRow(context.Background(), "SELECT "+condition).Scan(&holds))
	return holds
}

// pollUntil waits for what only polling can see, such as a lease running out.
func pollUntil(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for limit, tick := time.Now().Add(rig.Patience), time.Tick(10*time.Millisecond); !holds(); <-tick {
		require.True(t, time.Now().Before(limit), "gave up waiting for %s", what)
	}
}

func requireRefusal(t testing.TB, status int, err error) {
	t.Helper()
	var refusal *chatclient.Error
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, status, refusal.Status, err)
}

func TestReplicas(t *testing.T) {
	rig.Require(t)
	program := rig.Build(t, "15-postgres")
	for name, test := range map[string]func(cluster){
		"a dead one's turn is finished":     func(c cluster) { replicaIsReplaced(c, syscall.SIGKILL) },
		"a frozen one writes no more":       func(c cluster) { replicaIsReplaced(c, syscall.SIGSTOP) },
		"an alert outlives its sender":      replicaDiesAsItAlerts,
		"a waiting run holds no connection": replicaHoldsNoConnection,
		"a shutdown lets a run finish":      replicaFinishesItsRun,
		"an outage is a 503, and passes":    replicaOutlastsAnOutage,
	} {
		t.Run(name, func(t *testing.T) {
			test(cluster{t, program, pgtest.Start(t), rig.NewModel(t, mock.Options{})})
		})
	}
}

var outside = chatclient.User("q1", "what is the weather outside?")

func replicaIsReplaced(c cluster, signal syscall.Signal) {
	t, conn := c.t, pgtest.Connect(c.t, c.postgres.URL)
	a, b := c.start("", "-lease", "2s"), c.start("")
	gate := c.model.Hold("sunny in Florida")
	first := chatLater(t, a, "trip", outside)
	rig.Await(t, gate.Arrived, "the third request")
	_, err := conn.Exec(t.Context(), "CREATE TABLE first_lease AS TABLE leases")
	require.NoError(t, err)
	pollUntil(t, "the first term to pass", func() bool { return sqlHolds(t, conn, "now() > (SELECT expires FROM first_lease)") })
	requireRefusal(t, 409, <-chatLater(t, a, "trip", outside))
	requireRefusal(t, 409, <-chatLater(t, b, "trip", outside))

	require.NoError(t, a.Process.Signal(signal))
	pollUntil(t, "the takeover", func() bool {
		err = <-chatLater(t, b, "trip", outside)
		return errkind.Of(err) != "busy"
	})
	require.NoError(t, err)
	require.Len(t, c.model.Requests(), 3, "no finished step ran again")
	if signal == syscall.SIGSTOP {
		_, err := conn.Exec(t.Context(), "CREATE TABLE before_waking AS TABLE records")
		require.NoError(t, err)
		gate.Open()
		require.NoError(t, a.Process.Signal(syscall.SIGCONT))
		require.Equal(t, "lease_lost", errkind.Of(<-first))
		require.True(t, sqlHolds(t, conn, "NOT EXISTS (TABLE records EXCEPT TABLE before_waking)"))
	}
	shown, err := clientOf(b).Messages(t.Context(), "trip")
	require.NoError(t, err)
	require.Len(t, shown, 2)
}

func replicaDiesAsItAlerts(c cluster) {
	t, conn := c.t, pgtest.Connect(c.t, c.postgres.URL)
	a, b := c.start("", "-lease", "2s"), c.start("")
	<-chatLater(t, b, "storm", chatclient.User("q1", "Send a storm alert for Oslo"))
	pause, err := chatclient.Get[app.Pause](t.Context(), clientOf(a), "/api/threads/storm/questions")
	require.NoError(t, err)
	approve := func(replica *rig.Server) error {
		answers := interrupt.Answers{pause.Questions[0].ID: json.RawMessage(`{"approve":true}`)}
		_, err := chatclient.Post(t.Context(), clientOf(replica), "/api/threads/storm/resume", app.ResumeRequest{Answers: answers})
		return err
	}

	// A trigger holds the alert's INSERT back until its sender is dead.
	_, err = conn.Exec(t.Context(), `SELECT pg_advisory_lock(15);
		CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(15); RETURN NULL; END';
		CREATE TRIGGER hold AFTER INSERT ON outbox FOR EACH ROW EXECUTE FUNCTION hold()`)
	require.NoError(t, err)
	failed := make(chan error, 1)
	go func() { failed <- approve(a) }()
	pollUntil(t, "the alert", func() bool { return sqlHolds(t, conn, "EXISTS (SELECT FROM pg_locks WHERE NOT granted)") })
	a.Kill()
	require.Error(t, <-failed)
	_, err = conn.Exec(t.Context(), "SELECT pg_advisory_unlock(15)")
	require.NoError(t, err)
	pollUntil(t, "the alert to go out", func() bool { return sqlHolds(t, conn, "EXISTS (TABLE outbox)") })

	pollUntil(t, "the takeover", func() bool { err = approve(b); return errkind.Of(err) != "busy" })
	require.NoError(t, err)
	sent, err := chatclient.Get[[]outbox.Entry](t.Context(), clientOf(b), "/api/alerts")
	require.NoError(t, err)
	require.Len(t, sent, 1)
}

func replicaHoldsNoConnection(c cluster) {
	t, conn, replica := c.t, pgtest.Connect(c.t, c.postgres.URL), c.start("&pool_max_conns=3")
	for i := range 10 {
		gate := c.model.Hold("outside")
		defer func(result <-chan error) {
			gate.Open()
			require.NoError(t, <-result)
		}(chatLater(t, replica, fmt.Sprint(i), outside))
		rig.Await(t, gate.Arrived, "a request")
	}
	require.True(t, sqlHolds(t, conn, "count(*) <= 3 AND bool_and(state NOT LIKE 'idle in%') FROM pg_stat_activity WHERE application_name = 'agent-workbook'"))
	require.True(t, sqlHolds(t, conn, "count(*) = 10 AND max(expires) < now() + interval '15 seconds' FROM leases"), "with no -lease, a dead replica's threads are free within 15 seconds")
}

func replicaFinishesItsRun(c cluster) {
	t, replica, gate := c.t, c.start(""), c.model.Hold("sunny in Florida")
	result := chatLater(t, replica, "trip", outside)
	rig.Await(t, gate.Arrived, "the third request")
	require.NoError(t, replica.Process.Signal(syscall.SIGTERM))
	pollUntil(t, "the replica to refuse new work", func() bool {
		_, err := chatclient.Get[json.RawMessage](t.Context(), clientOf(replica), "/healthz")
		return err != nil
	})
	gate.Open()
	require.NoError(t, <-result)
	require.True(t, sqlHolds(t, pgtest.Connect(t, c.postgres.URL), "NOT EXISTS (TABLE leases)"))
}

func replicaOutlastsAnOutage(c cluster) {
	t, replica, gate := c.t, c.start("", "-lease", "2s"), c.model.Hold("sunny in Florida")
	get := func(path string) error {
		_, err := chatclient.Get[json.RawMessage](t.Context(), clientOf(replica), path)
		return err
	}
	cut := chatLater(t, replica, "trip", outside)
	rig.Await(t, gate.Arrived, "the third request")
	require.NoError(t, c.postgres.Crash())
	gate.Open()
	require.Contains(t, []string{"unavailable", "lease_lost"}, errkind.Of(<-cut))
	requireRefusal(t, 503, <-chatLater(t, replica, "other", outside))
	for _, path := range []string{"/healthz", "/api/threads", "/api/threads/trip/messages", "/api/threads/trip/questions", "/api/alerts"} {
		requireRefusal(t, 503, get(path))
	}

	require.NoError(t, c.postgres.Recover())
	require.NoError(t, get("/healthz"))
	var err error
	pollUntil(t, "the old lease to run out", func() bool {
		err = <-chatLater(t, replica, "trip", outside)
		return errkind.Of(err) != "busy"
	})
	require.NoError(t, err)
}
