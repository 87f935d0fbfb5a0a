package heartbeat_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/lessons/15-postgres/solution/heartbeat"
	"example.com/agent-workbook/shared/exercisetest"
)

// A renewal is what the database does with one call of renew.
type renewal struct {
	takes int // seconds
	err   error
}

var (
	down  = renewal{err: errors.New("the database is down")}
	hangs = renewal{takes: 1_000_000}
)

// A story is a lease of 40 seconds. Its clock is fake, and starts with Keep.
type story struct {
	age      int       // the seconds since it was claimed
	renewals []renewal // the last one repeats
	release  int       // when ctx ends
}

// tell plays the story, and expects Keep to return want at that second. It
// returns the seconds at which renew was called.
func (s story) tell(x *exercisetest.T, want error, at int, otherwise string) (calls []int) {
	x.Bubble(func(x *exercisetest.T) {
		second := time.Duration(1+x.IntN(5)) * time.Second // so that no constant will do
		start, lines := time.Now(), []string{fmt.Sprintf("the term is %v, and the lease was claimed %v ago", 40*second, time.Duration(s.age)*second)}
		ctx, release := context.WithCancel(x.Context())
		defer time.AfterFunc(time.Duration(s.release)*second, release).Stop()
		renew := func(ctx context.Context) error {
			r, began := s.renewals[min(len(calls), len(s.renewals)-1)], time.Since(start)
			if calls = append(calls, int(began/second)); len(calls) > 100 {
				runtime.Goexit()
			}
			select {
			case <-time.After(time.Duration(r.takes) * second):
			case <-ctx.Done():
			}
			if ctx.Err() != nil {
				r.err = ctx.Err()
			}
			if len(lines) < 12 {
				lines = append(lines, fmt.Sprintf("at %-6v renew is called; after %v it returns %v", began, time.Since(start)-began, r.err))
			}
			return r.err
		}
		done := make(chan struct{})
		err := errors.New("nothing, after 100 calls of renew")
		go func() {
			defer close(done)
			err = heartbeat.Keep(ctx, start.Add(-time.Duration(s.age)*second), 40*second, renew)
		}()
		<-done
		x.Solved(err)
		if ctx.Err() != nil {
			lines = append(lines, fmt.Sprintf("at %-6v ctx ends", time.Duration(s.release)*second))
		}
		x.Given("%s", strings.Join(lines, "\n"))
		if took, due := time.Since(start), time.Duration(at)*second; !errors.Is(err, want) || took != due {
			x.Mismatch(fmt.Sprintf("at %v: %v", due, want), fmt.Sprintf("at %v: %v", took, err), otherwise)
		}
	})
	if x.Failed() {
		x.FailNow()
	}
	return calls
}

func TestExercise3_RenewsUntilReleased(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A turn may take minutes, and a lease lasts seconds. Renewing each quarter of it leaves room for two renewals to fail.")
	calls := story{age: 3, renewals: []renewal{{}}, release: 95}.tell(x, context.Canceled, 95, "Keep did not last until ctx ended, and then return its error.")
	x.Given("the term is 40 ticks, every renewal succeeds, and ctx ends at 95")
	require.Equal(x, fmt.Sprint([]int{10, 20, 30, 40, 50, 60, 70, 80, 90}), fmt.Sprint(calls), "Keep did not call renew every quarter of the term.")
}

func TestExercise3_KeepsItsBeat(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Wait a quarter after each answer, and a slow database gets fewer tries before the deadline. A ticker keeps time by itself.")
	calls := story{renewals: []renewal{{takes: 4}}, release: 47}.tell(x, context.Canceled, 47, "Keep did not last until ctx ended.")
	x.Given("the term is 40 ticks, each renewal takes 4, and ctx ends at 47")
	require.Equal(x, fmt.Sprint([]int{10, 20, 30, 40}), fmt.Sprint(calls), "A slow renewal shifted the later ones.")
}

func TestExercise3_StopsWhenTheLeaseIsTaken(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Another replica may be running this thread. Each further second of this run pays the model for work that cannot be saved.")
	lost := renewal{err: fmt.Errorf("renewing: %w", lease.ErrLost)}
	story{renewals: []renewal{{}, lost}, release: 500}.tell(x, lease.ErrLost, 20, "Keep did not return lease.ErrLost as soon as renew did.")
}

func TestExercise3_OutlastsAShortOutage(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The lease is good until its deadline, whatever became of one renewal. To give up sooner turns a hiccup into a thousand failed turns.")
	story{age: 3, renewals: []renewal{down, down, {}, down, {err: context.DeadlineExceeded}, {}}, release: 105}.
		tell(x, context.Canceled, 105, "Keep did not carry on after renewals that failed.")
}

func TestExercise3_GivesUpAtTheDeadline(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A replica that is cut off will never be told that it has lost. It must work that out from its own clock.")
	const otherwise = "Keep did not return lease.ErrLost at the deadline."
	story{age: 3, renewals: []renewal{down}, release: 500}.tell(x, lease.ErrLost, 37, otherwise)
	story{renewals: []renewal{{}, {}, down}, release: 500}.tell(x, lease.ErrLost, 60, otherwise)
	story{age: 36, renewals: []renewal{{}}, release: 500}.tell(x, lease.ErrLost, 4, otherwise)
	story{age: 50, renewals: []renewal{{}}, release: 500}.tell(x, lease.ErrLost, 0, otherwise)
}

func TestExercise3_CountsFromWhenItAsked(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The database may have renewed at once, and its answer come slowly. Count from the answer, and you outlive your own lease.")
	story{renewals: []renewal{{takes: 7}, down}, release: 500}.tell(x, lease.ErrLost, 50, "The deadline is not one term after the good renewal began.")
}

func TestExercise3_CutsARenewalShort(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A broken network often gives no error, only silence. A renewal that hangs must not keep the run alive, or hold up its end.")
	story{age: 3, renewals: []renewal{hangs}, release: 500}.tell(x, lease.ErrLost, 37, "Keep did not return lease.ErrLost at the deadline.")
	story{renewals: []renewal{{}, hangs}, release: 500}.tell(x, lease.ErrLost, 50, "Keep did not return lease.ErrLost at the deadline.")
	story{renewals: []renewal{hangs}, release: 15}.tell(x, context.Canceled, 15, "Keep did not return ctx's error as soon as ctx ended.")
	story{renewals: []renewal{{takes: 25}, {}}, release: 95}.tell(x, context.Canceled, 95, "Keep gave up on a renewal that was slow, but in time.")
}

func TestExercise3_DoesNotRenewWhenItIsOver(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("After a slow renewal a beat is waiting too, and select picks at random. A late renewal could keep a thread that no run is using.")
	for range 30 { // so that luck cannot pass
		calls := story{age: 3, renewals: []renewal{hangs}, release: 500}.tell(x, lease.ErrLost, 37, "Keep did not return lease.ErrLost at the deadline.")
		require.Equal(x, 1, len(calls), "Keep called renew again after the deadline.")
		calls = story{renewals: []renewal{hangs}, release: 25}.tell(x, context.Canceled, 25, "Keep did not return ctx's error as soon as ctx ended.")
		require.Equal(x, 1, len(calls), "Keep called renew again after ctx had ended.")
	}
}
