package service

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
)

// StreamChatResponse answers a page. It turns the page's messages into stored
// ones, and is then Stream with the Job that Turn makes of them. If they cannot
// be converted, it yields just that error.
func (s *Service) StreamChatResponse(ctx context.Context, thread string, page []message.ChatMessage) iter.Seq2[Event, error] {
	stored, err := convert.SerializeMessages(page)
	if err != nil {
		return func(yield func(Event, error) bool) { yield(Event{}, err) }
	}
	return s.Stream(ctx, thread, Turn(stored))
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
	return func(yield func(Event, error) bool) {
		held, err := s.Leases.Acquire(ctx, thread)
		if err != nil {
			yield(Event{}, err)
			return
		}
		defer held.Release()
		for event, err := range s.Events(held.Context, held.Store, thread, job) {
			if err != nil || event.Last {
				held.Release()
			}
			if !yield(event, err) {
				return
			}
		}
	}
}
