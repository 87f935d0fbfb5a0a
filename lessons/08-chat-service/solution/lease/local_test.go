package lease_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease/leasetest"
	"example.com/agent-workbook/shared/exercisetest"
)

// The checks are in leasetest, because lesson 15's leases must pass them too.
func TestExercise4_OneRunPerThread(t *testing.T) {
	leasetest.Run(exercisetest.Begin(t), func(testing.TB) (lease.Leaser, store.Store) {
		memory := new(store.Memory)
		return &lease.Local{Store: memory}, memory
	})
}

// slowStore holds each Append until finish is closed.
type slowStore struct {
	store.Store
	begun, finish chan struct{}
}

func (s slowStore) Append(context.Context, string, store.Record) error {
	close(s.begun)
	<-s.finish
	return nil
}

func TestExercise4_ReleasesInOrder(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Closing the fence waits for a write that has begun. Until that is saved, a new run would load the thread without it.")
	x.Given("Release is called while the run is in the middle of a slow write")
	slow := slowStore{begun: make(chan struct{}), finish: make(chan struct{})}
	defer close(slow.finish)
	leases := &lease.Local{Store: slow}
	held, err := leases.Acquire(x.Context(), "t")
	x.Solved(err)
	require.NoError(x, err, "Acquire refused a thread that nobody holds.")
	fence, fenced := held.Store.(*lease.Fence)
	require.True(x, fenced && held.Context != nil && held.Release != nil, "The lease lacks its Context, its Release, or a Store from NewFence.")
	written := make(chan error, 1)
	go func() { written <- fence.Append(x.Context(), "t", store.Record{}) }()
	select {
	case <-slow.begun:
	case err := <-written:
		x.Mismatch("a write to l.Store", fmt.Sprint("the result ", err), "The holder's write did not reach the store.")
	}
	go held.Release()
	for began := time.Now(); !fence.Closing(); runtime.Gosched() {
		require.Less(x, time.Since(began), 2*time.Second, "Release did not close the fence.")
	}
	require.Error(x, held.Context.Err(), "Release must end the context before it closes the fence: that is what hurries the write.")

	result := make(chan error, 1)
	go func() {
		_, err := leases.Acquire(x.Context(), "t")
		result <- err
	}()
	select {
	case err := <-result:
		require.ErrorIs(x, err, lease.ErrBusy, "Release freed the thread before the fence was closed, so Acquire did not return ErrBusy.")
	case <-time.After(2 * time.Second):
		x.Mismatch("ErrBusy, at once", "no answer", "Release holds the mutex while it closes the fence, so every thread waits for one write.")
	}
}

// Nothing here orders the goroutines but the answer's own locks, so the race
// detector reports any use of the map that lacks one.
func TestExercise4_ManyThreadsAtOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Every request has a goroutine of its own, and all share one map. Acquire and Release must both hold the mutex to use it.")
	const runs = 4
	x.Given("%d goroutines each take a thread of their own, and release it", runs)
	leases := &lease.Local{Store: new(store.Memory)}
	results := make(chan error, runs)
	for i := range runs {
		go func() {
			held, err := leases.Acquire(context.Background(), fmt.Sprint("thread ", i))
			if held.Release != nil {
				held.Release()
			}
			results <- err
		}()
	}
	for range runs {
		x.NoError(<-results, "Acquire refused a thread that nobody holds.")
	}
}
