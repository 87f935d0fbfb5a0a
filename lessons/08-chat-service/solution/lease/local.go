package lease

import (
	"context"
	"sync"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// Local is a Leaser for the runs of one process. Set Store, and it is ready.
type Local struct {
	Store store.Store

	mu      sync.Mutex
	running map[string]bool
}

// Acquire takes the thread. It fails at once with ErrBusy if the thread is
// taken, and with ctx.Err() if ctx has ended. Other threads are not held up.
//
// The lease's Context is a child of ctx, and its Store is l.Store in a Fence.
// Release ends the context, closes the fence and then frees the thread. Nothing
// else frees it, not even the end of ctx. Calling Release again does nothing.
// Closing the fence may wait for a write, so the mutex is not held for that.
func (l *Local) Acquire(ctx context.Context, thread string) (Lease, error) {
	if err := ctx.Err(); err != nil {
		return Lease{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running[thread] {
		return Lease{}, ErrBusy
	}
	if l.running == nil {
		l.running = map[string]bool{}
	}
	l.running[thread] = true

	ctx, cancel := context.WithCancel(ctx)
	fence := NewFence(l.Store)
	release := sync.OnceFunc(func() {
		cancel()
		fence.Close()
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.running, thread)
	})
	return Lease{Context: ctx, Store: fence, Release: release}, nil
}
