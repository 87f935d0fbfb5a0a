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
	return func(yield func(T, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		items, dealtWith := make(chan T), make(chan bool)
		left, finished := make(chan struct{}), make(chan struct{})
		send := func(item T) bool {
			select {
			case items <- item:
				return <-dealtWith
			case <-left: // not ctx.Done: a reader that cancelled still wants to hear what finished
				return false
			}
		}
		var err error
		go func() {
			defer close(finished)
			err = produce(ctx, send)
		}()
		defer func() {
			cancel()
			close(left)
			close(dealtWith) // its sender receives false
			<-finished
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
