package heartbeat

import (
	"context"
	"errors"
	"time"

	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
)

// Keep calls renew every quarter of term, the first time a quarter from now. A
// slow call does not shift the later ones. Keep returns lease.ErrLost as soon as
// the lease is lost, or ctx.Err() as soon as ctx ends, and not before. After
// either, it does not call renew again.
//
// The lease has a deadline, which is at first claimed plus term. A renewal that
// succeeds moves it to term after that call of renew began. One that fails with
// lease.ErrLost loses the lease. Any other failure changes nothing.
//
// When the deadline comes the lease is lost, even during a call of renew. So the
// context that renew gets ends at the deadline, and also with ctx.
func Keep(ctx context.Context, claimed time.Time, term time.Duration, renew func(context.Context) error) error {
	deadline, beats := claimed.Add(term), time.Tick(term/4)
	for {
		select {
		case <-beats:
		case <-time.After(time.Until(deadline)):
		case <-ctx.Done():
		}
		began := time.Now()
		if err := ctx.Err(); err != nil {
			return err
		}
		if !began.Before(deadline) {
			return lease.ErrLost
		}
		inTime, cancel := context.WithDeadline(ctx, deadline)
		err := renew(inTime)
		cancel()
		if errors.Is(err, lease.ErrLost) {
			return lease.ErrLost
		}
		if err == nil {
			deadline = began.Add(term) // the database began to count no earlier
		}
	}
}
