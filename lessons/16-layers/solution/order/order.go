package order

import (
	"context"
	"sync"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// Batch returns the calls that the next step runs: the first of calls, and if
// that one is read-only, the read-only ones that directly follow it. It returns
// at most limit of them, and leaves calls as they are. There is at least one
// call, and limit is at least 1.
func Batch(calls []message.ToolCall, readOnly func(message.ToolCall) bool, limit int) []message.ToolCall {
	reads := 0
	for reads < min(len(calls), limit) && readOnly(calls[reads]) {
		reads++
	}
	return calls[:max(reads, 1)]
}

// Queue lets the calls of one batch start in order. Each call has a place in it,
// counted from 0. Its methods may be called from several goroutines.
type Queue struct {
	gates []gate // one for each place
}

// gate is opened by the call at one place, for the call at the next.
type gate struct {
	once   sync.Once
	opened chan struct{}
	err    error // may be read once opened is closed
}

// NewQueue returns a queue with this many places.
func NewQueue(places int) *Queue {
	q := &Queue{gates: make([]gate, places)}
	for i := range q.gates {
		q.gates[i].opened = make(chan struct{})
	}
	return q
}

// Wait waits until the place before this one has been released, and returns the
// error that it was released with. At place 0 it returns nil at once. If ctx ends
// while it waits, it returns ctx.Err().
func (q *Queue) Wait(ctx context.Context, place int) error {
	if place == 0 {
		return nil
	}
	before := &q.gates[place-1]
	select {
	case <-before.opened:
		return before.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Release ends the Wait of the next place, now or whenever that comes. With a nil
// err the next call may start, and with any other it must not. Release never
// waits. Only the first Release of a place counts.
func (q *Queue) Release(place int, err error) {
	own := &q.gates[place]
	own.once.Do(func() {
		own.err = err
		close(own.opened)
	})
}
