package order

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercise"
)

// Batch returns the calls that the next step runs: the first of calls, and if
// that one is read-only, the read-only ones that directly follow it. It returns
// at most limit of them, and leaves calls as they are. There is at least one
// call, and limit is at least 1.
func Batch(calls []message.ToolCall, readOnly func(message.ToolCall) bool, limit int) []message.ToolCall {
	// TODO: one call at a time is safe, but slow. Let neighbouring reads share a step.
	return calls[:1]
}

// Queue lets the calls of one batch start in order. Each call has a place in it,
// counted from 0. Its methods may be called from several goroutines.
type Queue struct {
	// TODO: choose the fields.
}

// NewQueue returns a queue with this many places.
func NewQueue(places int) *Queue {
	// TODO: get ready for this many places.
	return &Queue{}
}

// Wait waits until the place before this one has been released, and returns the
// error that it was released with. At place 0 it returns nil at once. If ctx ends
// while it waits, it returns ctx.Err().
func (q *Queue) Wait(ctx context.Context, place int) error {
	// TODO: wait for the place before this one, or for the end of ctx.
	return exercise.Unsolved("16.3")
}

// Release ends the Wait of the next place, now or whenever that comes. With a nil
// err the next call may start, and with any other it must not. Release never
// waits. Only the first Release of a place counts.
func (q *Queue) Release(place int, err error) {
	// TODO: tell the next place, once.
}
