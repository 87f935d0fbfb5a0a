// Package leasetest holds a lease.Leaser to its contract.
//
// Role: test support.
package leasetest

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/shared/exercisetest"
)

// Open returns a new Leaser, and the empty store that its leases write to.
type Open func(t testing.TB) (lease.Leaser, store.Store)

// Run checks each rule in a subtest, on a Leaser of its own.
func Run(x *exercisetest.T, open Open) {
	for _, rule := range []struct {
		name  string
		check func(*exercisetest.T, lease.Leaser, store.Store)
	}{
		{"refuses a second run", refusesASecondRun},
		{"ends with Release", endsWithRelease},
		{"releases once", releasesOnce},
		{"outlasts its context", outlastsItsContext},
		{"takes nothing when cancelled", takesNothingWhenCancelled},
		{"has one winner", hasOneWinner},
	} {
		x.Run(rule.name, func(x *exercisetest.T) {
			leaser, s := open(x)
			rule.check(x, leaser, s)
		})
	}
}

func take(ctx context.Context, x *exercisetest.T, leaser lease.Leaser, thread, otherwise string) lease.Lease {
	held, err := leaser.Acquire(ctx, thread)
	require.NoError(x, err, otherwise)
	require.True(x, held.Context != nil && held.Store != nil && held.Release != nil, "The lease lacks its Context, Store or Release.")
	x.Cleanup(held.Release)
	return held
}

// refused bounds its wait, so that a Leaser that queues fails and does not hang.
func refused(x *exercisetest.T, leaser lease.Leaser, thread, otherwise string) {
	result := make(chan error, 1)
	go func() {
		held, err := leaser.Acquire(x.Context(), thread)
		if err == nil {
			held.Release()
		}
		result <- err
	}()
	select {
	case err := <-result:
		require.ErrorIs(x, err, lease.ErrBusy, otherwise+" Acquire should return ErrBusy.")
	case <-time.After(5 * time.Second):
		x.Mismatch("ErrBusy, at once", "no answer", "Acquire waited for a thread that is taken.")
	}
}

func record(seq int64) store.Record {
	return store.Record{Seq: seq, Parent: seq - 1, Kind: "step", Time: time.Unix(seq, 0).UTC(), Data: []byte("{}")}
}

const free = "Acquire refused a thread that nobody holds."

func refusesASecondRun(x *exercisetest.T, leaser lease.Leaser, _ store.Store) {
	x.Why("Two runs on one thread both load the same checkpoint, and only one of them can be saved. Runs on other threads have nothing to do with it.")
	names := x.Cities(2)
	x.Given("one run holds the thread %q", names[0])
	take(x.Context(), x, leaser, names[0], free)
	refused(x, leaser, names[0], "A second run was given the same thread.")
	take(x.Context(), x, leaser, names[1], "Another thread was refused too.").Release()
	refused(x, leaser, names[0], "Releasing another thread freed this one.")
}

func endsWithRelease(x *exercisetest.T, leaser lease.Leaser, s store.Store) {
	x.Why("Once a thread is free it may be someone else's. Whatever is left of the old run must stop, and must not write.")
	thread := x.City()
	x.Given("a run takes %q, saves a record and releases the thread", thread)
	held := take(x.Context(), x, leaser, thread, free)
	require.NoError(x, held.Context.Err(), "The lease's context ended before Release.")
	require.NoError(x, held.Store.Append(x.Context(), thread, record(1)), "The holder could not write.")
	held.Release()
	require.Error(x, held.Context.Err(), "The lease's context outlived Release.")
	require.ErrorIs(x, held.Store.Append(x.Context(), thread, record(2)), lease.ErrLost, "The old holder could still write: a closed fence returns ErrLost.")
	next := take(x.Context(), x, leaser, thread, "The thread was still taken after Release.")
	require.ErrorIs(x, held.Store.Append(x.Context(), thread, record(2)), lease.ErrLost, "The old holder could write under the next one's lease.")
	for _, reader := range []store.Store{s, next.Store} {
		saved, err := reader.Read(x.Context(), thread, store.Newest, 10)
		require.NoError(x, err, "The thread could not be read.")
		require.Len(x, saved, 1, "The store should hold just the record that was saved under the lease.")
	}
}

func releasesOnce(x *exercisetest.T, leaser lease.Leaser, _ store.Store) {
	x.Why("A run releases when it is done, and again in a defer. By then the thread may have a new holder.")
	thread := x.City()
	x.Given("run 1 releases %q, run 2 takes it, and run 1 calls Release again", thread)
	first := take(x.Context(), x, leaser, thread, free)
	first.Release()
	take(x.Context(), x, leaser, thread, free)
	first.Release()
	refused(x, leaser, thread, "Run 1's second Release freed run 2's thread.")
}

type key struct{}

func outlastsItsContext(x *exercisetest.T, leaser lease.Leaser, _ store.Store) {
	x.Why("When a client leaves, its run must stop. It may still have a finished step to save, so the thread stays its own until Release.")
	thread := x.City()
	x.Given("a run takes %q, and then its client leaves", thread)
	ctx, leave := context.WithCancel(context.WithValue(x.Context(), key{}, thread))
	defer leave()
	held := take(ctx, x, leaser, thread, free)
	require.Equal(x, thread, held.Context.Value(key{}), "The lease's context is not a child of ctx: it lacks its values.")
	leave()
	require.Error(x, held.Context.Err(), "The lease's context did not end with ctx.")
	require.NoError(x, held.Store.Append(x.Context(), thread, record(1)), "The cancelled run could not save its last step.")
	refused(x, leaser, thread, "The thread was freed before Release.")
	held.Release()
	take(x.Context(), x, leaser, thread, "Release did not free the thread of a cancelled run.")
}

func takesNothingWhenCancelled(x *exercisetest.T, leaser lease.Leaser, _ store.Store) {
	x.Why("Nobody releases a lease that came with an error.")
	x.Given("the client left before Acquire")
	ctx, leave := context.WithCancel(x.Context())
	leave()
	_, err := leaser.Acquire(ctx, "late")
	require.ErrorIs(x, err, context.Canceled, "Acquire did not fail with the context's error.")
	take(x.Context(), x, leaser, "late", "The failed Acquire left the thread taken.")
}

func hasOneWinner(x *exercisetest.T, leaser lease.Leaser, _ store.Store) {
	x.Why("Looking and taking must be one act. If the lock is let go between them, two runs both see a free thread.")
	const runs = 8
	for round := range 20 {
		thread := fmt.Sprint("thread ", round)
		x.Given("%d runs ask for %q at the same moment", runs, thread)
		won := make(chan lease.Lease, runs)
		var all sync.WaitGroup
		for range runs {
			all.Go(func() {
				if held, err := leaser.Acquire(x.Context(), thread); err == nil {
					won <- held
				}
			})
		}
		all.Wait()
		require.Equal(x, 1, len(won), "The number of runs that got the thread is wrong.")
		(<-won).Release()
	}
}
