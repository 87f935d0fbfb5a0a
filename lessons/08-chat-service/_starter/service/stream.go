package service

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercise"
)

// StreamChatResponse answers a page. It turns the page's messages into stored
// ones, and is then Stream with the Job that Turn makes of them. If they cannot
// be converted, it yields just that error.
func (s *Service) StreamChatResponse(ctx context.Context, thread string, page []message.ChatMessage) iter.Seq2[Event, error] {
	// TODO: convert the messages with lesson 02's convert, and stream their turn.
	return func(yield func(Event, error) bool) { yield(Event{}, exercise.Unsolved("8.5")) }
}

// Stream does job on a thread, and yields what s.Events yields. Nothing happens
// until the caller starts its loop.
//
// It takes the thread's lease from s.Leases, or yields just the error from that.
// The job runs under the lease's Context, and writes through the lease's Store.
//
// The lease is held until the run has stopped, and is released however the loop
// ends. An error, or an event that is Last, comes after the run has stopped: the
// lease is released before either is yielded, since the client may answer at once.
func (s *Service) Stream(ctx context.Context, thread string, job Job) iter.Seq2[Event, error] {
	// TODO: take the lease, and hand on the events of the job (see events.go).
	// TODO: release the lease at the right moment, on every way out.
	return func(yield func(Event, error) bool) { yield(Event{}, exercise.Unsolved("8.5")) }
}
