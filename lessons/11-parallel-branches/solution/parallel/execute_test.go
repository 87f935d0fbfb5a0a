package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/shared/exercisetest"
)

var errOffline = errors.New("station offline")

// after returns a node that waits, unless it is cancelled, and then logs its name
// and the size of its state, or fails with err.
func after(seconds int, name string, err error) node {
	return func(ctx context.Context, state log) (log, error) {
		select {
		case <-time.After(time.Duration(seconds) * time.Second):
			return log{name + strings.Repeat("+", len(state))}, err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// siblings starts a graph of one step, with nodes named a, b, c…
func siblings(limit int, nodes ...node) *builder {
	b := logging()
	b.Execute = parallel.Execute[log, log](limit)
	for i, n := range nodes {
		name := string(rune('a' + i))
		b.AddNode(name, n)
		b.AddEdge(graph.Start, name)
	}
	return b
}

// lastStep runs b and returns the nodes that wrote in its last step.
func lastStep(x *exercisetest.T, run graph.Run[log, log]) (wrote string, err error) {
	for step, failure := range run(x.Context()) {
		var nodes []string
		for _, write := range step.Writes {
			nodes = append(nodes, write.Node)
		}
		wrote, err = strings.Join(nodes, ", "), failure
	}
	x.Solved(err)
	return wrote, err
}

func TestExercise5_RunsTasksAtOnceAndKeepsTheirOrder(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Running at once must change how long a step takes, and nothing else.")
	x.Bubble(func(x *exercisetest.T) {
		for _, c := range []struct{ limit, seconds int }{{3, 4}, {2, 5}, {1, 9}} {
			x.Given("a takes 4 s, b 2 s and c 3 s\neach logs its name, and a + for each entry in its state\nlimit  %d", c.limit)
			input, begin := x.Word(), time.Now()
			b := siblings(c.limit, after(4, "a", nil), after(2, "b", nil), after(3, "c", nil))
			got, err := compile(x, b).Start(log{input}).Final(x.Context())
			require.NoError(x, err, "The run failed.")
			require.Equal(x, log{input, "a+", "b+", "c+"}, got, "The run ended in another state.")
			require.Equal(x, c.seconds, int(time.Since(begin).Seconds()), "The step took the wrong number of seconds.")
		}
	})
}

func TestExercise5_AFailureKeepsItsSiblingsWork(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A sibling may have paid for a model call, or sent a message. In lesson 12 a pause is an error too, and must not hide a real one.")
	x.Given("a takes 3 s\nb fails after 1 s\nc takes 2 s\nd panics")
	x.Bubble(func(x *exercisetest.T) {
		b := siblings(4, after(3, "a", nil), after(1, "b", errOffline), after(2, "c", nil),
			func(context.Context, log) (log, error) { panic("no map") })
		wrote, err := lastStep(x, compile(x, b).Start(nil))
		require.Equal(x, "a, c", wrote, "The executor must return the writes of the tasks that finished, and no others.")
		require.ErrorIs(x, err, errOffline, "The error of b is missing.")
		require.ErrorAs(x, err, new(*graph.PanicError), "The error of d is missing.")
	})
}

func TestExercise5_SavesEachWriteAsItComes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("If the process were killed now, only what is in the store would be left.")
	x.Given("a takes 9 s\nb takes 1 s\nc fails after 1 s\nthe thread is loaded after 5 s")
	x.Bubble(func(x *exercisetest.T) {
		saved := threadOf(x, siblings(3, after(9, "a", nil), after(1, "b", nil), after(1, "c", errOffline)), new(store.Memory))
		ended := make(chan error)
		go func() { _, err := saved.Start(nil).Final(x.Context()); ended <- err }()
		time.Sleep(5 * time.Second)
		status, err := saved.Status(x.Context())
		x.Solved(<-ended)
		require.NoError(x, err, "The thread did not load.")
		require.Equal(x, log{"b"}, status.State, "In the middle of the step, the store must hold the write of b and no other.")
	})
}

func TestExercise5_ALoneTaskNeedsNoNote(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Most steps have one task. A note for it would save the same update twice in a row.")
	x.Bubble(func(x *exercisetest.T) {
		for tasks, want := range []int{2, 4} {
			x.Given("one checkpoint for the input, then one step of %d task(s)", tasks+1)
			var records atomic.Int64
			counting := hookedStore{new(store.Memory), func(store.Record) error { records.Add(1); return nil }}
			nodes := []node{after(1, "a", nil), after(1, "b", nil)}[:tasks+1]
			_, err := threadOf(x, siblings(2, nodes...), counting).Start(nil).Final(x.Context())
			require.NoError(x, err, "The run failed.")
			require.Equal(x, want, int(records.Load()), "The thread has the wrong number of records.")
		}
	})
}

func TestExercise5_ATaskThatCannotBeSavedHasFailed(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Bubble(func(x *exercisetest.T) {
		for _, c := range []struct {
			does, why string
			fault     func() error
		}{
			{"returns an error", "A write that is reported must be safe in the store.", func() error { return errors.New("disk full") }},
			{"panics", "graph.Catch turns a panic into an error, but only a named result can carry that out of the function. With a local err it is lost.",
				func() error { panic("disk full: this store panics on purpose, and Execute must catch that") }},
		} {
			x.Why(c.why)
			x.Given("a takes 1 s, and the store %s at its write: disk full\nb takes 2 s", c.does)
			var records atomic.Int64
			faulty := hookedStore{new(store.Memory), func(store.Record) error {
				if records.Add(1) == 2 {
					return c.fault()
				}
				return nil
			}}
			wrote, err := lastStep(x, threadOf(x, siblings(2, after(1, "a", nil), after(2, "b", nil)), faulty).Start(nil))
			require.ErrorContains(x, err, "disk full", "The run did not report what the store said.")
			require.Equal(x, "b", wrote, "Only the write that was saved may be returned.")
		}
	})
}

func TestExercise5_CancellingStopsEveryTask(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("When the user leaves, the tasks must hear of it through their context.")
	x.Given("a takes 1 s, b and c 60 s each\nlimit  1\nthe context ends after 2 s")
	x.Bubble(func(x *exercisetest.T) {
		ctx, cancel := context.WithTimeout(x.Context(), 2*time.Second)
		defer cancel()
		begin := time.Now()
		_, err := compile(x, siblings(1, after(1, "a", nil), after(60, "b", nil), after(60, "c", nil))).Start(nil).Final(ctx)
		require.ErrorIs(x, err, context.DeadlineExceeded, "The run did not end with its context's error.")
		require.Equal(x, 2, int(time.Since(begin).Seconds()), "The run ended after the wrong number of seconds.")
	})
}

func TestExercise5_ManyFailuresMakeAShortError(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("When a server is down, every task of a fan-out fails. Combine keeps all the errors, and prints a few.")
	x.Given("26 tasks, which all fail")
	x.Bubble(func(x *exercisetest.T) {
		nodes := make([]node, 26)
		for i := range nodes {
			nodes[i] = after(1, "", fmt.Errorf("%d: %w", i, errOffline))
		}
		_, err := lastStep(x, compile(x, siblings(8, nodes...)).Start(nil))
		require.ErrorIs(x, err, errOffline, "The run did not report the failures.")
		require.Less(x, strings.Count(err.Error(), "\n"), 10, "The error has a line for every task.")
	})
}

func TestExercise5_TasksThatEndTogetherLoseNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Two goroutines that append to one slice at the same moment can lose an element. Collect the outcomes after all have ended.")
	x.Given("20 tasks, which all end after 1 s\nevery second one fails\nlimit  20")
	x.Bubble(func(x *exercisetest.T) {
		var nodes []node
		var failures []error
		for i := range 10 {
			failures = append(failures, fmt.Errorf("station %d is offline", i))
			nodes = append(nodes, after(1, "", nil), after(1, "", failures[i]))
		}
		wrote, err := lastStep(x, compile(x, siblings(20, nodes...)).Start(nil))
		exercisetest.Equal(x, "a, c, e, g, i, k, m, o, q, s", wrote, "The executor must return the writes of the tasks that finished, in task order.")
		for _, failure := range failures {
			x.ErrorIs(err, failure, "One task's error is missing.")
		}
	})
}
