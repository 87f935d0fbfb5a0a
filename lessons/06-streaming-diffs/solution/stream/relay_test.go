package stream_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/exercisetest"
)

// bubble runs f where synctest.Wait can tell that a goroutine is stuck. A bubble
// panics if one is left at its end, which here is just one more failure.
func bubble(x *exercisetest.T, f func(x *exercisetest.T)) {
	defer func() {
		value := recover()
		if value != nil && !strings.Contains(fmt.Sprint(value), "deadlock") {
			panic(value)
		}
		if value != nil && !x.Failed() {
			x.Error("A goroutine was still blocked when the test ended.")
		}
	}()
	x.Bubble(f)
}

// start runs a reader on its own goroutine, until nothing can move. The result
// tells whether the reader has ended.
func start(reader func()) *atomic.Bool {
	ended := new(atomic.Bool)
	go func() {
		defer ended.Store(true)
		reader()
	}()
	synctest.Wait()
	return ended
}

// The ways to leave a loop at its first item.
var exits = []struct {
	name  string
	leave func(iter.Seq2[int, error])
}{
	{"break", func(items iter.Seq2[int, error]) {
		for range items {
			break
		}
	}},
	{"panic", func(items iter.Seq2[int, error]) {
		defer func() { _ = recover() }()
		for range items {
			panic("the reader has a bug")
		}
	}},
}

func eachExit(x *exercisetest.T, produces string, f func(x *exercisetest.T, leave func(iter.Seq2[int, error]))) {
	for _, exit := range exits {
		x.Given("produce  %s\nreader   leaves at the first item, by %s", produces, exit.name)
		bubble(x, func(x *exercisetest.T) { f(x, exit.leave) })
		if x.Failed() {
			return
		}
	}
}

func TestExercise5_FreesTheSender(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A goroutine that is blocked is never collected. Nor is what it holds: here, a connection to the model.")
	eachExit(x, "sends 1, 2 and 3", func(x *exercisetest.T, leave func(iter.Seq2[int, error])) {
		var results []bool
		ended := start(func() {
			leave(stream.Relay(context.Background(), func(_ context.Context, send func(int) bool) error {
				for i := range 3 {
					results = append(results, send(i+1))
				}
				return errors.New("nobody is left to hear this")
			}))
		})
		if len(results) < 3 {
			x.Mismatch("every send returns false, and produce returns", fmt.Sprintf("send(%d) is blocked for ever", len(results)+1), "The reader has left, but produce's goroutine has leaked.")
		}
		require.Equal(x, []bool{false, false, false}, results, "Once the reader leaves, each send must return false.")
		require.True(x, ended.Load(), "The reader's loop never ended.")
	})
}

func TestExercise5_CancelsProduce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Produce may be waiting for a model, and not in send. Only its context can stop that.")
	eachExit(x, "sends from a second goroutine, and waits for its context to end", func(x *exercisetest.T, leave func(iter.Seq2[int, error])) {
		var cancelled atomic.Bool
		start(func() {
			leave(stream.Relay(context.Background(), func(ctx context.Context, send func(int) bool) error {
				var sender sync.WaitGroup
				defer sender.Wait()
				sender.Go(func() { send(1) })
				<-ctx.Done()
				cancelled.Store(true)
				return ctx.Err()
			}))
		})
		require.True(x, cancelled.Load(), "The reader has left, but produce's context was not cancelled.")
	})
}

func TestExercise5_WaitsForProduce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("After its loop the caller may close the store or start another turn. The old run must not still be saving.")
	eachExit(x, "sends 1, and then takes a while to tidy up", func(x *exercisetest.T, leave func(iter.Seq2[int, error])) {
		tidied := make(chan struct{})
		ended := start(func() {
			leave(stream.Relay(context.Background(), func(_ context.Context, send func(int) bool) error {
				send(1)
				<-tidied
				return nil
			}))
		})
		early := ended.Load()
		close(tidied)
		synctest.Wait()
		require.False(x, early, "The reader's loop ended while produce was still running.")
		require.True(x, ended.Load(), "Produce has returned, but the reader's loop never ended.")
	})
}

func TestExercise5_FreesEverySender(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("In lesson 11 several tools run at once, and all of them may be in send.")
	eachExit(x, "sends from 5 goroutines at once", func(x *exercisetest.T, leave func(iter.Seq2[int, error])) {
		var refused atomic.Int64
		start(func() {
			leave(stream.Relay(context.Background(), func(_ context.Context, send func(int) bool) error {
				var senders sync.WaitGroup
				for i := range 5 {
					senders.Go(func() {
						if !send(i) {
							refused.Add(1)
						}
					})
				}
				senders.Wait()
				return nil
			}))
		})
		require.Equal(x, 5, int(refused.Load()), "Not every send returned false.")
	})
}

func TestExercise5_StillKeepsInStep(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("If send returned before the reader had dealt with the item, the next tool would start before a break could stop it.")
	for _, failure := range []error{nil, errors.New("offline")} {
		x.Given("produce  sends 1 and 2, and returns %v\nreader   reads to the end, slowly", failure)
		bubble(x, func(x *exercisetest.T) {
			var mu sync.Mutex
			var log []string
			note := func(format string, args ...any) {
				mu.Lock()
				defer mu.Unlock()
				log = append(log, fmt.Sprintf(format, args...))
			}
			proceed := make(chan struct{}, 3)
			ended := start(func() {
				for item, err := range stream.Relay(context.Background(), func(ctx context.Context, send func(int) bool) error {
					note("send(1) returned %t", send(1))
					note("send(2) returned %t", send(2))
					return errors.Join(failure, ctx.Err())
				}) {
					<-proceed
					note("read %d, %v", item, err)
				}
			})
			for range 3 {
				proceed <- struct{}{}
				synctest.Wait()
			}
			want := "read 1, <nil>\nsend(1) returned true\nread 2, <nil>\nsend(2) returned true"
			if failure != nil {
				want += "\nread 0, offline"
			}
			require.Equal(x, want, strings.Join(log, "\n"), "Produce and the reader did not take turns.")
			require.True(x, ended.Load(), "The reader's loop never ended.")
		})
	}
}

func TestExercise5_AReaderThatCancelsStillHears(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Given("produce  waits for its context to end, then sends 20 items and fails\nreader   cancels ctx, and reads to the end")
	x.Why("A step that finishes as Ctrl-C is pressed is saved. A reader that is not told would be left with the wrong state.")
	bubble(x, func(x *exercisetest.T) {
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		var items int
		var last error
		start(func() {
			for _, last = range stream.Relay(ctx, func(ctx context.Context, send func(int) bool) error {
				<-ctx.Done()
				for i := 0; i < 20 && send(i); i++ {
					items++
				}
				return ctx.Err()
			}) {
				continue
			}
		})
		require.Equal(x, 20, items, "Items were dropped, though the reader had not left. ctx.Done() says that the run should stop, and not that nobody is reading.")
		require.ErrorIs(x, last, context.Canceled, "Produce's error did not come last.")
	})
}
