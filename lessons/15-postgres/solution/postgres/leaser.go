package postgres

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/lessons/15-postgres/solution/heartbeat"
)

// DefaultTerm is how long a dead replica keeps its threads.
const DefaultTerm = 10 * time.Second

// Leaser is a lease.Leaser for all the replicas that share a database.
type Leaser struct {
	db       *DB
	term     time.Duration
	renewals renewals
}

// NewLeaser returns a Leaser whose leases last for term after each renewal.
func NewLeaser(db *DB, term time.Duration) *Leaser {
	return &Leaser{db: db, term: term, renewals: renewals{db: db, term: term}}
}

// Acquire claims the thread, and renews the claim until Release.
func (l *Leaser) Acquire(ctx context.Context, thread string) (lease.Lease, error) {
	if err := ctx.Err(); err != nil {
		return lease.Lease{}, err
	}
	// A claim that was cut short might succeed unseen, and then nobody would free it.
	lasting, claimed := context.WithoutCancel(ctx), time.Now()
	token, err := l.db.Claim(lasting, thread, l.term)
	if err != nil {
		return lease.Lease{}, err
	}
	// A claim that stood long in the queue may be much younger than it seems.
	if now := time.Now(); now.Sub(claimed) > l.term/4 && l.renewals.renew(ctx, thread, token) == nil {
		claimed = now
	}
	run, stopRun := context.WithCancelCause(context.WithValue(ctx, tokenKey{}, token))
	renewing, stopRenewing := context.WithCancel(lasting)
	var renewer sync.WaitGroup
	renewer.Go(func() {
		stopRun(heartbeat.Keep(renewing, claimed, l.term, func(ctx context.Context) error {
			return l.renewals.renew(ctx, thread, token)
		}))
	})
	fence := lease.NewFence(held{DB: l.db, token: token, stopRun: stopRun})
	release := sync.OnceFunc(func() {
		stopRun(nil)
		fence.Close()
		stopRenewing()
		renewer.Wait()
		_ = l.db.Free(lasting, thread, token) // if this fails, the lease runs out by itself
	})
	return lease.Lease{Context: run, Store: fence, Release: release}, nil
}

// tokenKey finds a run's token in its context, so that the outbox is fenced too.
type tokenKey struct{}

// held is the store of one lease.
type held struct {
	*DB
	token   int64
	stopRun context.CancelCauseFunc
}

// Append also stops a run that can save nothing more. Otherwise a save that is
// made during a model's call would pass for a fault of the model, and be retried.
func (h held) Append(ctx context.Context, thread string, record store.Record) error {
	err := h.AppendIfHeld(ctx, thread, h.token, record)
	if errors.Is(err, lease.ErrLost) || errors.Is(err, ErrUnavailable) {
		h.stopRun(err)
	}
	return err
}
