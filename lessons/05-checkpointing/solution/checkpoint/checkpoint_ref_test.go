package checkpoint_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

var errOffline = errors.New("offline")

func final(t *testing.T, run graph.Run[string, string]) string {
	t.Helper()
	state, err := run.Final(t.Context())
	require.NoError(t, err)
	return state
}

func fails(t *testing.T, run graph.Run[string, string], want error) {
	t.Helper()
	_, err := run.Final(t.Context())
	require.ErrorIs(t, err, want)
}

func TestStatus(t *testing.T) {
	w := newWorld(t, "a b")
	assert.Equal(t, checkpoint.Status[string]{Finished: true}, w.status(t))
	w.failOnce("b", errOffline)
	fails(t, w.Start("in"), errOffline)
	assert.Equal(t, checkpoint.Status[string]{Checkpoint: 1, State: "in a", Next: []graph.Task{{ID: 1, Node: "b"}}}, w.status(t))
	final(t, w.Resume())
	assert.Equal(t, checkpoint.Status[string]{Checkpoint: 3, State: "in a b", Finished: true}, w.status(t))
}

func TestResumeRefusesANewThread(t *testing.T) {
	w := newWorld(t, "a")
	fails(t, w.Resume(), checkpoint.ErrNoCheckpoint)
	assert.Empty(t, w.records(t))
}

func TestNewInputKeepsFinishedWritesAndDropsWaitingTasks(t *testing.T) {
	w := newWorld(t, "a b")
	w.failOnce("b", errOffline)
	fails(t, w.Start("one"), errOffline)
	assert.Equal(t, "one a two a b", final(t, w.Start("two")))
	assert.Equal(t, "one a two a b", w.status(t).State)
}

func TestARefusedWriteDoesNotBlockTheThread(t *testing.T) {
	for want, next := range map[string]func(*world) graph.Run[string, string]{
		"one a b":       (*world).Resume,
		"one b two a b": func(w *world) graph.Run[string, string] { return w.Start("two") },
	} {
		w := newWorld(t, "a b")
		w.work["a"] = func(context.Context) (string, error) { return "BAD", nil }
		fails(t, w.Start("one"), errBadWord)
		fails(t, w.Resume(), errBadWord)
		clear(w.work)
		assert.Equal(t, want, final(t, next(w)))
		assert.Equal(t, want, w.status(t).State)
	}
}

func TestBadThreadIDs(t *testing.T) {
	w := newWorld(t, "a")
	for _, w.ID = range []string{"", strings.Repeat("x", store.MaxThreadID+1)} {
		fails(t, w.Start("in"), store.ErrBadThreadID)
	}
	w.ID = strings.Repeat("x", store.MaxThreadID)
	assert.Equal(t, "in a", final(t, w.Start("in")))
}

func TestADamagedRecordIsNamed(t *testing.T) {
	for want, record := range map[string]store.Record{
		`record 3 of thread "t" is damaged`: {Seq: 3, Parent: 2, Kind: "step", Data: []byte(`{"writes":[{"update":7}]}`)},
		`record 9 of thread "t" is damaged`: {Seq: 3, Parent: 9, Kind: "step", Data: []byte(`{}`)},
		`record 3 of thread "t"`:            {Seq: 3, Parent: 2, Kind: "write", Data: []byte(`{`)},
		`loading thread "t": checkpoint 3`:  {Seq: 3, Parent: 2, Kind: "step", Data: []byte(`{"writes":[{"update":"BAD"}]}`)},
	} {
		w := newWorld(t, "a")
		final(t, w.Start("in"))
		require.NoError(t, w.Store.Append(t.Context(), w.ID, record))
		_, err := w.Start("again").Final(t.Context())
		require.ErrorContains(t, err, want)
		assert.Len(t, w.records(t), 3, "nothing is written on top of it")
	}
}

func TestARecordMustBeExactlyOneJSONValue(t *testing.T) {
	for data, sound := range map[string]bool{
		`{}`: true, " {} \n": true, `null`: true, strings.Repeat(" ", 5000) + `{}`: true,
		``: false, ` `: false, `{`: false, `{"next":[`: false, `{}{}`: false, `{} x`: false, `{}}`: false, "{}\x00": false,
		`7`: false, `nul`: false, `{}` + strings.Repeat(" ", 5000) + `{}`: false,
	} {
		w := newWorld(t, "a")
		final(t, w.Start("in"))
		require.NoError(t, w.Store.Append(t.Context(), w.ID, store.Record{Seq: 3, Parent: 2, Kind: "step", Data: []byte(data)}))
		require.NoError(t, w.Store.Append(t.Context(), w.ID, store.Record{Seq: 4, Parent: 3, Kind: "step", Data: []byte(`{}`)}))
		status, err := w.Status(t.Context())
		_, listErr := w.Checkpoints(t.Context())
		if sound {
			require.NoError(t, errors.Join(err, listErr), data)
			assert.Equal(t, "in a", status.State)
		} else {
			assert.ErrorContains(t, err, `record 3 of thread "t" is damaged`, data)
			assert.ErrorContains(t, listErr, `record 3 of thread "t" is damaged`, data)
		}
	}
}

func TestVisitsAreCountedForOneRunOfOneTask(t *testing.T) {
	w := newWorld(t, "a b")
	var counts [][]int
	visit := func(ctx context.Context) (string, error) {
		place, _ := checkpoint.Here(ctx)
		again, _ := checkpoint.Here(ctx)
		counts = append(counts, []int{place.Visit("x"), again.Visit("x"), place.Visit("y"), place.Visit("x")})
		if len(counts) == 2 {
			return "", errOffline
		}
		return "seen", nil
	}
	w.work["a"], w.work["b"] = visit, visit
	fails(t, w.Start("one"), errOffline)
	assert.Len(t, w.records(t), 2, "the input and a's write: a visit is not saved")
	final(t, w.Resume())
	final(t, w.Start("two"))
	assert.Equal(t, slices.Repeat([][]int{{1, 2, 1, 3}}, 5), counts, "a, b, b again, and both in the next turn")
}

func TestNotesLastUntilTheNextCheckpoint(t *testing.T) {
	w := newWorld(t, "a")
	var place checkpoint.Place
	var keys []string
	var found [][]int
	w.work["a"] = func(ctx context.Context) (string, error) {
		place, _ = checkpoint.Here(ctx)
		notes, err := checkpoint.Notes[int](place, "try")
		keys, found = append(keys, place.Key()), append(found, notes)
		err = errors.Join(err, checkpoint.Note(ctx, place, "try", len(found)))
		if len(found) == 1 {
			return "", errOffline
		}
		return "a", err
	}
	fails(t, w.Start("one"), errOffline)

	log, err := w.Open(t.Context())
	require.NoError(t, err)
	outside := log.Place(log.Head().Next[0])
	require.NoError(t, checkpoint.Note(t.Context(), outside, "try", 99))
	for _, kind := range []string{"step", "snapshot", "write"} {
		require.ErrorContains(t, checkpoint.Note(t.Context(), outside, kind, 0), "uses itself")
	}
	_, err = checkpoint.Notes[string](outside, "try")
	require.ErrorContains(t, err, "reading a try note")

	final(t, w.Resume())
	final(t, w.Start("two"))
	assert.Equal(t, [][]int{{}, {1, 99}, {}}, found)
	assert.Equal(t, []string{"1.0", "1.0", "6.0"}, keys)
	assert.ErrorContains(t, checkpoint.Note(t.Context(), place, "try", 0), "is over")
}

func TestPlacesOfNestedRuns(t *testing.T) {
	outer, inner := newWorld(t, "a"), newWorld(t, "b")
	inner.ID = "child"
	var seen []string
	inner.work["b"] = func(ctx context.Context) (string, error) {
		if place, ok := checkpoint.Here(ctx); ok {
			seen = append(seen, place.Key()+" in "+place.Outermost().ThreadID())
		} else {
			seen = append(seen, "nowhere")
		}
		return "b", nil
	}
	outer.work["a"] = func(ctx context.Context) (string, error) {
		place, _ := checkpoint.Here(ctx)
		inner.Within = &place
		_, withThread := inner.Start("in").Final(ctx)
		_, without := inner.Graph.Start("in").Final(ctx)
		return "a", errors.Join(withThread, without)
	}
	final(t, outer.Start("in"))
	assert.Equal(t, []string{"1.0/child/1.0 in t", "nowhere"}, seen)
}

func TestBranchStartsFromAnOlderCheckpoint(t *testing.T) {
	w := newWorld(t, "a")
	final(t, w.Start("one"))
	final(t, w.Start("two"))
	all, err := w.Checkpoints(t.Context())
	require.NoError(t, err)
	state, err := checkpoint.Fold(w.Graph, all[:2])
	require.NoError(t, err)
	final(t, w.From(func(_ context.Context, log *checkpoint.Log[string, string]) (step, error) {
		log.Branch(all[1].Step(state))
		return w.AddInput(log.Head(), "fork")
	}))
	assert.Equal(t, "one a fork a", w.status(t).State)

	all, err = w.Checkpoints(t.Context())
	require.NoError(t, err)
	var parents []int64
	for _, c := range all {
		parents = append(parents, c.Parent)
	}
	assert.Equal(t, []int64{0, 1, 2, 3, 2, 5}, parents)
}

// With an executor that notes each write, a kill can also fall inside a step.
func TestKillAtAnyNoteRepeatsNoTask(t *testing.T) {
	var ran []string
	b := graph.New(addWord)
	for _, name := range []string{"a", "b", "c"} {
		b.AddNode(name, func(context.Context, string) (string, error) { ran = append(ran, name); return name, nil })
		b.AddEdge(graph.Start, name)
		b.AddEdge(name, graph.End)
	}
	b.Execute = func(ctx context.Context, g *graph.Graph[string, string], state string, tasks []graph.Task) (writes []graph.Write[string], err error) {
		for _, task := range tasks {
			write, failure := g.RunTask(ctx, state, task)
			writes, err = append(writes, write), errors.Join(err, failure, checkpoint.SaveWrite(ctx, write))
		}
		return writes, err
	}
	g, err := b.Compile()
	require.NoError(t, err)
	whole := &world{thread: thread{Graph: g, Store: new(store.Memory), ID: "t"}}
	final(t, whole.Start("in"))
	records := whole.records(t)
	slices.Reverse(records)
	for i, want := range []string{"abc", "bc", "c", "", ""} {
		left := thread{Graph: g, Store: new(store.Memory), ID: "t"}
		for _, record := range records[:i+1] {
			require.NoError(t, left.Store.Append(t.Context(), "t", record))
		}
		ran = nil
		assert.Equal(t, "in a b c", final(t, left.Resume()))
		assert.Equal(t, want, strings.Join(ran, ""))
	}
}

func TestACounterEarnsSnapshotsAndItsLoadsStayBounded(t *testing.T) {
	const steps = 2000
	reduced := 0
	b := graph.New(func(sum, add int) (int, error) { reduced++; return sum + add, nil })
	b.Limit = steps
	b.AddNode("add", func(context.Context, int) (int, error) { return 1, nil })
	b.AddEdge(graph.Start, "add")
	b.AddRouter("add", func(sum int) string {
		if sum < steps {
			return "add"
		}
		return graph.End
	}, "add", graph.End)
	g, err := b.Compile()
	require.NoError(t, err)
	counter := checkpoint.Thread[int, int]{Graph: g, Store: new(store.Memory), ID: "t"}

	// Short runs, so that the count of bytes must survive each load.
	for run, sum := counter.Start(0), 0; sum < steps; run = counter.Resume() {
		for s, err := range run(t.Context()) {
			require.NoError(t, err)
			if s.State >= min(sum+37, steps) {
				sum = s.State
				break
			}
		}
		reduced = 0
		status, err := counter.Status(t.Context())
		require.NoError(t, err)
		require.Equal(t, sum, status.State)
		require.Less(t, reduced, 100, "writes reduced by a load at step %d", sum)
	}
	all, err := counter.Checkpoints(t.Context())
	require.NoError(t, err)
	require.Len(t, all, steps+1)
	snapshots := slices.DeleteFunc(all, func(c checkpoint.Checkpoint[int, int]) bool { return c.Snapshot == nil })
	assert.Less(t, len(snapshots), steps/50)
}
