package heartbeat

import (
	"context"
	"time"

	"example.com/agent-workbook/shared/exercise"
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
	// TODO: in a loop, wait for the next beat, the deadline or the end of ctx.
	// TODO: more than one may have come, so see whether it is time to stop.
	// TODO: renew, and decide what the result means. Package lease is lesson 08's.
	return exercise.Unsolved("15.3")
}
