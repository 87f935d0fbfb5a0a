//go:build unix

package e2e_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/lessons/08-chat-service/solution/route"
	"example.com/agent-workbook/lessons/08-chat-service/solution/sse"
	"example.com/agent-workbook/lessons/15-postgres/solution/app"
	"example.com/agent-workbook/scripts/e2e/rig"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/pgtest"
)

// chaos is three replicas, as users behind a careless load balancer see them.
type chaos struct {
	replicas [3]atomic.Pointer[rig.Server]
	turns    atomic.Int64

	mu      sync.Mutex
	retries map[string]int // by cause
}

// A talker is one conversation, and all that it was promised.
type talker struct {
	*chaos
	thread   string
	random   *rand.Rand
	said     []message.ChatMessage
	approved []string // each alert's thread and message
}

// insist sends body to one replica after another until one ends the stream properly.
// Only what a fault explains is tried again: a history that the mock refuses is not.
func (k *talker) insist(ctx context.Context, path string, body json.RawMessage) (sse.Event, error) {
	for tick := time.Tick(50 * time.Millisecond); ctx.Err() == nil; <-tick {
		attempt, cancel := context.WithTimeout(ctx, 5*time.Second) // a frozen replica never answers
		events, err := chatclient.Post(attempt, clientOf(k.replicas[k.random.IntN(3)].Load()), path, body)
		cancel()
		cause := "no answer"
		if refusal, ok := errors.AsType[*chatclient.Error](err); ok {
			if cause = refusal.Kind; !slices.Contains([]string{"busy", "lease_lost", "unavailable"}, cause) {
				return sse.Event{}, fmt.Errorf("%s %s: %w", k.thread, body, err)
			}
		} else if n := len(events); err == nil && n > 0 && (events[n-1].Name == "done" || events[n-1].Name == app.EventInterrupt) {
			return events[n-1], nil
		}
		k.mu.Lock()
		k.retries[cause]++
		k.mu.Unlock()
	}
	return sse.Event{}, fmt.Errorf("%s %s: %w", k.thread, body, ctx.Err())
}

func (k *talker) turn(ctx context.Context, text string) error {
	question := chatclient.User(fmt.Sprint("q", len(k.said)), text)
	body, err := json.Marshal(route.ChatRequest{ThreadID: k.thread, Messages: []message.ChatMessage{question}})
	if err != nil {
		return err
	}
	last, err := k.insist(ctx, "/api/chat", body)
	for err == nil && last.Name == app.EventInterrupt {
		var pause app.Pause
		if err := json.Unmarshal([]byte(last.Data), &pause); err != nil {
			return err
		}
		id, decision := pause.Questions[0].ID, `{"approve":false}`
		if k.random.IntN(4) > 0 {
			words := fmt.Sprint("alert ", len(k.approved)) // each is different, so each can be counted
			decision = fmt.Sprintf(`{"approve":true,"args":{"city":"Oslo","message":%q}}`, words)
			k.approved = append(k.approved, k.thread+" "+words)
		}
		last, err = k.insist(ctx, "/api/threads/"+k.thread+"/resume", fmt.Appendf(nil, `{"answers":{%q:%s}}`, id, decision))
	}
	if err != nil {
		return err
	}
	var answer message.ChatMessage
	err = json.Unmarshal([]byte(last.Data), &answer)
	k.said = append(k.said, question, answer)
	k.turns.Add(1)
	return err
}

func TestReplicasInChaos(t *testing.T) {
	rig.Require(t)
	const conversations = 24
	c := cluster{t, rig.Build(t, "15-postgres"), pgtest.Start(t), rig.NewModel(t, mock.Options{Delay: 100 * time.Millisecond, Forget: true})}
	world := &chaos{retries: map[string]int{}}
	start := func(i int) { world.replicas[i].Store(c.start("", "-lease", "2s", "-budget", "1000000")) } // so the mock sees whole histories
	for i := range world.replicas {
		start(i)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 3*rig.Patience)
	defer cancel()
	all, ctx := errgroup.WithContext(ctx)
	var calm atomic.Bool
	talkers := make([]*talker, conversations)
	for i := range talkers {
		k := &talker{chaos: world, thread: fmt.Sprint("t", i), random: rand.New(rand.NewPCG(15, uint64(i)))}
		talkers[i] = k
		all.Go(func() error {
			texts := []string{"what is the weather outside?", "Send a storm alert for Oslo", "Weather in Oslo and Bergen?", "Send a storm alert for Oslo and Bergen"}
			for n := i; !calm.Load(); n++ {
				if err := k.turn(ctx, texts[n%len(texts)]); err != nil {
					return err
				}
			}
			return k.turn(ctx, "Are you sure?") // which puts all that came before in front of the strict mock
		})
	}

	progress := func() {
		goal := world.turns.Load() + conversations/2
		pollUntil(t, "turns to be answered", func() bool { return world.turns.Load() >= goal || ctx.Err() != nil })
	}
	for round := range 3 {
		progress()
		world.replicas[round].Load().Kill()
		start(round)
		progress()
		frozen, conn := world.replicas[(round+1)%3].Load().Process, pgtest.Connect(t, c.postgres.URL)
		require.NoError(t, frozen.Signal(syscall.SIGSTOP))
		_, err := conn.Exec(t.Context(), "CREATE TEMP TABLE frozen AS SELECT now() AS since")
		require.NoError(t, err)
		pollUntil(t, "its leases to run out", func() bool { return sqlHolds(t, conn, "now() > since + interval '2.5 seconds' FROM frozen") })
		require.NoError(t, frozen.Signal(syscall.SIGCONT))
		progress()
		require.NoError(t, c.postgres.Crash())
		require.NoError(t, c.postgres.Recover())
	}
	calm.Store(true)
	require.NoError(t, all.Wait())

	var approved []string
	for i, k := range talkers {
		shown, err := clientOf(world.replicas[i%3].Load()).Messages(t.Context(), k.thread)
		require.NoError(t, err)
		require.Equal(t, k.said, shown, "%s holds each acknowledged turn once, and nothing else", k.thread)
		approved = append(approved, k.approved...)
	}
	rows, err := pgtest.Connect(t, c.postgres.URL).Query(t.Context(),
		"SELECT convert_from(thread, 'UTF8') || ' ' || (convert_from(alert, 'UTF8')::json ->> 'message') FROM outbox")
	require.NoError(t, err)
	sent, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	require.ElementsMatch(t, approved, sent, "each approved alert went out once, and no other did")

	t.Logf("%d turns, %d alerts, retries %v", world.turns.Load(), len(sent), world.retries)
	require.NotEmpty(t, sent)
	for _, cause := range []string{"no answer", "busy", "unavailable"} {
		require.Positive(t, world.retries[cause], "no request met a fault of the kind %q, so the test proved too little", cause)
	}
}
