package order_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/16-layers/solution/internal/layertest"
	"example.com/agent-workbook/lessons/16-layers/solution/order"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise3_BatchesReadsThatAreNeighbours(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A read that passes an edit sees the wrong file. Two edits at once can lose one of them.")
	readOnly := func(call message.ToolCall) bool { return call.Name == "read" }
	for _, c := range []struct {
		calls       string
		limit, want int
	}{
		{"edit", 8, 1}, {"read", 8, 1}, {"edit edit", 8, 1}, {"edit read read", 8, 1}, {"read edit read", 8, 1},
		{"read read", 8, 2}, {"read read read edit read", 8, 3}, {"read read read", 2, 2}, {"read read", 1, 1},
	} {
		x.Given("the calls: %s\nthe limit: %d", c.calls, c.limit)
		calls := layertest.Calls(strings.Fields(c.calls)...).ToolCalls
		before := slices.Clone(calls)
		batch := order.Batch(calls, readOnly, c.limit)
		exercisetest.Equal(x, c.want, len(batch), "The batch has the wrong number of calls.")
		exercisetest.Equal(x, before[:c.want], batch, "A batch is the first calls, in their order.")
		exercisetest.Equal(x, before, calls, "Batch changed the calls that it was given.")
	}
}

// waiting starts a Wait, and returns a function that says how that stands.
func waiting(ctx context.Context, q *order.Queue, place int) func() string {
	var outcome atomic.Value
	outcome.Store("waits")
	go func() { outcome.Store(fmt.Sprint("returned ", q.Wait(ctx, place))) }()
	return func() string {
		synctest.Wait()
		return fmt.Sprint(outcome.Load())
	}
}

func TestExercise3_EachPlaceWaitsForTheOneBefore(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A call may start only when it is known that the one before it is not waiting for a person.")
	x.Bubble(func(x *exercisetest.T) {
		places := 3 + x.IntN(3)
		q := order.NewQueue(places)
		x.NoError(q.Wait(x.Context(), 0), "Place 0 has nothing to wait for.")
		var stands []func() string
		for place := range places {
			stands = append(stands, waiting(x.Context(), q, place))
		}
		for released := range places {
			x.Given("a queue of %d places, of which the first %d are released", places, released)
			for place, stand := range stands {
				want := map[bool]string{true: "returned <nil>", false: "waits"}[place <= released]
				exercisetest.Equal(x, want, stand(), fmt.Sprintf("The Wait of place %d is wrong.", place))
			}
			q.Release(released, nil)
		}
	})
}

func TestExercise3_TheFirstReleaseCounts(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A place is released when its tool starts, and again when its task ends. A pause must reach the next place, however late that comes.")
	x.Bubble(func(x *exercisetest.T) {
		paused := errors.New(x.Word())
		for _, errs := range [][2]error{{paused, nil}, {nil, paused}} {
			x.Given("Release(0, %v), Release(0, %v), and only then Wait at place 1", errs[0], errs[1])
			q := order.NewQueue(2)
			q.Release(0, errs[0])
			q.Release(0, errs[1])
			exercisetest.Equal(x, fmt.Sprint("returned ", errs[0]), waiting(x.Context(), q, 1)(), "Wait must return the error of the first Release.")
		}

		x.Given("eight goroutines that release one place at once")
		q := order.NewQueue(2)
		for range 8 {
			go q.Release(0, paused)
		}
		x.ErrorIs(q.Wait(x.Context(), 1), paused, "Wait lost the error.")
	})
}

func TestExercise3_AWaitEndsWithItsContext(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("After Ctrl-C the call before may never start, and so never release its place.")
	x.Bubble(func(x *exercisetest.T) {
		ctx, cancel := context.WithCancel(x.Context())
		q := order.NewQueue(2)
		stand := waiting(ctx, q, 1)
		cancel()
		got := stand()
		q.Release(0, nil)
		exercisetest.Equal(x, "returned context canceled", got, "Wait must return ctx.Err() when its context ends.")
	})
}

func TestExercise3_AnAgentOverlapsOnlyReads(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Reads that overlap save time. Anything else must happen in the order that the model chose.")
	x.Bubble(func(x *exercisetest.T) {
		a, start := layertest.New(x), time.Now()
		a.Work = func(context.Context, string, string) (string, error) {
			began := time.Since(start)
			time.Sleep(time.Second) // on the bubble's fake clock
			return began.String(), nil
		}
		x.Given("one reply: read a, read b, edit a, edit b, read a, read b\nEach call takes a second.")
		state, err := a.Turn(layertest.Calls("read a", "read b", "edit a", "edit b", "read a", "read b"))
		x.NoError(err, "The turn failed.")
		var began []string
		for _, result := range layertest.Results(state) {
			began = append(began, result.Text())
		}
		exercisetest.Equal(x, "0s 0s 1s 2s 3s 3s", strings.Join(began, " "), "The calls began at the wrong times.")
	})
}
