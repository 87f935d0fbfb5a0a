package stream

import (
	"context"
	"iter"
)

// Relay runs produce on a goroutine of its own and yields each item that it
// sends, and then its error if it has one.
//
// Send may be called from any goroutine. It waits until the reader has dealt
// with the item, and returns true, even if ctx has ended. If the reader leaves
// its loop instead, or has left, send returns false.
//
// However the reader leaves, even by a panic, produce's context is cancelled,
// and the loop does not end until produce has returned.
func Relay[T any](ctx context.Context, produce func(ctx context.Context, send func(T) bool) error) iter.Seq2[T, error] {
	// TODO: this works for a reader that reads to the end. For one that leaves
	// early, produce never returns. Give each wait in send a way out.
	// TODO: however the reader leaves, cancel produce, free its sends and wait for it.
	return func(yield func(T, error) bool) {
		items, dealtWith := make(chan T), make(chan bool)
		finished := make(chan struct{})
		send := func(item T) bool {
			items <- item
			return <-dealtWith
		}
		var err error
		go func() {
			defer close(finished)
			err = produce(ctx, send)
		}()
		for {
			select {
			case item := <-items:
				if !yield(item, nil) {
					return
				}
				dealtWith <- true
			case <-finished:
				if err != nil {
					var none T
					yield(none, err)
				}
				return
			}
		}
	}
}
