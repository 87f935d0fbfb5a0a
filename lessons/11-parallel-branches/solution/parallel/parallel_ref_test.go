package parallel_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/shared/errkind"
)

func TestPlainEdgesRunANodeOnceForEachStepThatLeadsToIt(t *testing.T) {
	b := uneven()
	b.AddEdge("a2", "report")
	b.AddEdge("b3", "report")
	got, err := compile(t, b).Start(nil).Final(t.Context())
	require.NoError(t, err)
	assert.Equal(t, log{"a1", "b1", "a2", "b2", "b3", "report", "report"}, got)
}

func TestGotoFollowsTheUpdate(t *testing.T) {
	b := logging("a", "b")
	b.Connect(graph.Start, parallel.Goto[log](func(update log) []graph.Task { return []graph.Task{{Node: update[0]}} }, "a", "b"))
	got, err := compile(t, b).Start(log{"b"}).Final(t.Context())
	require.NoError(t, err)
	assert.Equal(t, log{"b", "b"}, got)

	s := new(store.Memory)
	_, err = threadOf(t, b, s).Start(log{"ghost"}).Final(t.Context())
	require.ErrorIs(t, err, graph.ErrUnknownNode)
	assert.ErrorContains(t, err, "ghost")
	records, err := s.Read(t.Context(), "main", store.Newest, 1)
	require.NoError(t, err)
	assert.Empty(t, records)
}

func TestSiblingsOfAFailedTaskDoNotRunAgain(t *testing.T) {
	for name, fault := range map[string]func() error{
		"error": func() error { return errOffline },
		"panic": func() error { panic("station offline") },
	} {
		t.Run(name, func(t *testing.T) {
			var runs [3]atomic.Int64
			counted := func(i int) node {
				return func(context.Context, log) (log, error) {
					if runs[i].Add(1) == 1 && i == 1 {
						return nil, fault()
					}
					return log{strconv.Itoa(i)}, nil
				}
			}
			saved := threadOf(t, siblings(2, counted(0), counted(1), counted(2)), new(store.Memory))
			_, err := saved.Start(nil).Final(t.Context())
			require.ErrorContains(t, err, "station offline")
			got, err := saved.Resume().Final(t.Context())
			require.NoError(t, err)
			assert.Equal(t, log{"0", "1", "2"}, got)
			assert.Equal(t, []int64{1, 2, 1}, []int64{runs[0].Load(), runs[1].Load(), runs[2].Load()})
		})
	}
}

func TestAConflictLeavesTheThreadUsable(t *testing.T) {
	s := new(store.Memory)
	setting := func(first, second string) thread {
		b := siblings(2, after(0, first, nil), after(0, second, nil))
		b.Guard = newGuard()
		return threadOf(t, b, s)
	}
	_, err := setting("title", "title").Start(nil).Final(t.Context())
	require.ErrorIs(t, err, parallel.ErrTwoWriters)
	assert.ErrorContains(t, err, `a and b both set "title"`)

	status, err := setting("title", "title").Status(t.Context())
	require.NoError(t, err)
	assert.Empty(t, status.State)
	assert.Len(t, status.Next, 2)

	_, err = setting("title", "title").Resume().Final(t.Context())
	require.ErrorIs(t, err, parallel.ErrTwoWriters)
	got, err := setting("title", "body").Resume().Final(t.Context())
	require.NoError(t, err)
	assert.Equal(t, log{"title", "body"}, got)
}

// wide returns a graph that runs work on 0 to n-1, where n is its input, and adds
// 1 to its state for each.
func wide(t testing.TB, work func(context.Context, int) error) *graph.Graph[int, int] {
	b := graph.New(func(sum, n int) (int, error) { return sum + n, nil })
	b.Execute = parallel.Execute[int, int](8)
	b.Guard = parallel.OneWriter(func(int) []string { return nil })
	b.AddNode("work", parallel.Worker(func(ctx context.Context, _, i int) (int, error) { return 1, work(ctx, i) }))
	b.AddNode("report", func(context.Context, int) (int, error) { return 0, nil })
	b.Connect(graph.Start, parallel.FanOut[int, int]("work", func(n int) []int {
		inputs := make([]int, n)
		for i := range inputs {
			inputs[i] = i
		}
		return inputs
	}))
	parallel.Join(b, []string{"work"}, "report")
	return compile(t, b)
}

func TestACancelledFanOutLeaksNothingAndSaysSoBriefly(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var started atomic.Int64
	_, err := wide(t, func(ctx context.Context, _ int) error {
		if started.Add(1) == 8 {
			cancel()
		}
		<-ctx.Done()
		return ctx.Err()
	}).Start(10_000).Final(ctx)
	require.EqualError(t, err, "node work: context canceled (8 tasks)\ncontext canceled (9992 tasks)")
	assert.Equal(t, "cancelled", errkind.Of(err))
}

func TestCombineShowsFailuresFirstAndKeepsEveryError(t *testing.T) {
	require.NoError(t, parallel.Combine(nil, nil))
	require.EqualError(t, parallel.Combine(nil, errOffline), "station offline")

	var errs []error
	for i := range 1000 {
		errs = append(errs, graph.Halt(fmt.Errorf("stop %d", i)))
	}
	err := parallel.Combine(slices.Concat([]error{context.Canceled}, errs, []error{errOffline, errOffline})...)
	require.EqualError(t, err, "station offline (2 tasks)\ncontext canceled\nstop 0\nstop 1\nstop 2\nand 997 more")
	assert.ErrorIs(t, err, errs[999])
}

func TestATaskThatEndsItsGoroutineHasFailed(t *testing.T) {
	exit := func(context.Context, log) (log, error) { runtime.Goexit(); return nil, nil }
	for _, limit := range []int{1, 3} {
		saved := threadOf(t, siblings(limit, exit, after(0, "b", nil), exit), new(store.Memory))
		_, err := saved.Start(nil).Final(t.Context())
		require.ErrorContains(t, err, "node a: it called runtime.Goexit")
		require.ErrorContains(t, err, "node c: it called runtime.Goexit")
		status, err := saved.Status(t.Context())
		require.NoError(t, err)
		assert.Equal(t, log{"b"}, status.State)
		assert.Equal(t, []graph.Task{{Node: "a"}, {ID: 2, Node: "c"}}, status.Next)
	}
}
