// Package lease lets one run at a time have a thread.
//
// Two runs that load the same checkpoint cannot both add to it. The store would
// refuse one of them, but only after its model had been paid and its tools had
// run. A lease refuses the second run before it starts.
//
// Role: runtime.
package lease

import (
	"context"
	"sync"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/errkind"
)

// The ways in which a run can be kept from a thread.
var (
	ErrBusy = errkind.New(errkind.Busy, "this thread is running: wait for its answer, then send again")
	ErrLost = errkind.New(errkind.LeaseLost, "this run no longer holds its thread: send the message again")
)

// Leaser hands out threads. It may be called from several goroutines. The
// package leasetest holds a Leaser to all that is said here.
type Leaser interface {
	// Acquire takes the thread, and never waits for it: if it is taken, the error
	// wraps ErrBusy. If ctx has ended already, it fails and takes nothing.
	Acquire(ctx context.Context, thread string) (Lease, error)
}

// Lease is the right to run one thread.
type Lease struct {
	// Context is the one to run under. It ends with the context given to Acquire,
	// on Release, or with the cause ErrLost if the lease is taken away: lesson 15.
	Context context.Context

	// Store is the one to write through. Once the lease is over its Append fails
	// with ErrLost, so a holder that wakes up late can do no harm.
	Store store.Store

	// Release frees the thread. Only Release does: a cancelled run keeps its
	// lease, since it still has finished work to save. A second call does nothing.
	Release func()
}

// Fence is a store that can be closed to writers.
type Fence struct {
	store.Store

	mu     sync.RWMutex
	closed bool
}

// NewFence returns an open fence around s.
func NewFence(s store.Store) *Fence { return &Fence{Store: s} }

// Append is the store's own until Close, and then fails with ErrLost.
func (f *Fence) Append(ctx context.Context, thread string, record store.Record) error {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if f.closed {
		return ErrLost
	}
	return f.Store.Append(ctx, thread, record)
}

// Close waits for any Append that has begun, and refuses all later ones.
func (f *Fence) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
}
