package graph_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

func final(t *testing.T, b *builder) (string, error) {
	return compile(t, b).Start("in").Final(t.Context())
}

func TestCompileRefuses(t *testing.T) {
	for want, spoil := range map[string]func(*builder){
		"no reducer":                func(b *builder) { b.Reduce = nil },
		"step limit is -1":          func(b *builder) { b.Limit = -1 },
		`two nodes are named "a"`:   func(b *builder) { b.AddNode("a", fails) },
		`cannot be named ""`:        func(b *builder) { b.AddNode("", fails) },
		`cannot be named "__end__"`: func(b *builder) { b.AddNode(graph.End, fails) },
		"has no function":           func(b *builder) { b.Nodes["a"] = nil },
		`reaches "b"`:               func(b *builder) { b.AddNode("b", fails) },
	} {
		b := drawn("a", "Start>a")
		spoil(b)
		_, err := b.Compile()
		assert.ErrorIs(t, err, graph.ErrInvalid)
		assert.ErrorContains(t, err, want)
	}
}

func TestAGraphOutlivesChangesToItsBuilderAndServesManyRuns(t *testing.T) {
	b := drawn("a b", "Start>a a>b")
	g := compile(t, b)
	b.Nodes["b"], b.Edges["a"][0].To[0] = fails, "a"
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			state, err := g.Start(fmt.Sprint(i)).Final(t.Context())
			assert.NoError(t, err)
			assert.Equal(t, fmt.Sprint(i, " a b"), state)
		})
	}
	runs.Wait()
	assert.Equal(t, graph.DefaultLimit, g.Limit())
}

func TestTasksShareAStateAndARouterSeesOnlyItsOwnWrite(t *testing.T) {
	b := drawn("a b", "Start>a,b")
	var seen []string
	b.Nodes["b"] = func(_ context.Context, state string) (string, error) { seen = append(seen, state); return "b", nil }
	for _, node := range []string{"a", "b"} {
		b.AddRouter(node, func(state string) string { seen = append(seen, state); return graph.End })
	}
	state, err := final(t, b)
	require.NoError(t, err)
	assert.Equal(t, "in a b", state)
	assert.Equal(t, []string{"in", "in a", "in b"}, seen)
}

func TestAPanicEndsOnlyTheRun(t *testing.T) {
	for name, spoil := range map[string]func(*builder){
		"node":   func(b *builder) { b.Nodes["a"] = func(context.Context, string) (string, error) { panic("boom") } },
		"router": func(b *builder) { b.AddRouter("a", func(string) string { panic("boom") }) },
		"guard":  func(b *builder) { b.Guard = func([]write) error { panic("boom") } },
		"reducer": func(b *builder) {
			b.Reduce = func(state, word string) (string, error) {
				if word == "a" {
					panic("boom")
				}
				return addWord(state, word)
			}
		},
	} {
		b := drawn("a b", "Start>a,b")
		spoil(b)
		state, err := final(t, b)
		var caught *graph.PanicError
		require.ErrorAs(t, err, &caught, name)
		assert.Equal(t, "boom", caught.Value, name)
		assert.Contains(t, string(caught.Stack), "graph_ref_test.go", name)
		assert.Equal(t, "in", state, name)
	}
}

func TestANodesErrorNamesItAndKeepsItsMark(t *testing.T) {
	b := drawn("a", "Start>a")
	b.Nodes["a"] = func(context.Context, string) (string, error) { return "", graph.Halt(errBroken) }
	_, err := final(t, b)
	assert.EqualError(t, err, "node a: broken on purpose")
	assert.ErrorIs(t, err, errBroken)
	assert.ErrorIs(t, err, graph.ErrHalt)
}

func TestBadInputAndUnknownTasksFail(t *testing.T) {
	g := compile(t, drawn("a", "Start>a"))
	_, err := g.Start("poison").Final(t.Context())
	assert.ErrorIs(t, err, errBroken)
	_, err = g.RunTasks(t.Context(), step{Next: tasks("renamed")})
	assert.ErrorIs(t, err, graph.ErrUnknownNode)
	_, err = g.Inject(step{}, "renamed", "x")
	assert.ErrorIs(t, err, graph.ErrUnknownNode)
}

func TestInjectKeepsDoneWorkAndDropsWaitingTasks(t *testing.T) {
	b := drawn("a b c d", "Start>a,b a>c b>d")
	b.Guard = func([]write) error { return errBroken } // the writes are not of one step
	got, err := compile(t, b).Inject(saved(), "b", "edit")
	require.NoError(t, err)
	assert.Equal(t, step{
		Writes: append(saved().Done, write{Node: "b", Update: "edit"}),
		State:  "in saved edit", Next: tasks("d"), Memo: saved().Memo,
	}, got)
}

func TestAfterMayAddTasksRememberAndRefuse(t *testing.T) {
	b := drawn("a b", "Start>b b>a")
	b.After = append(b.After, func(s step) (step, error) {
		if s.Memo = append(slices.Clone(s.Memo), '1'); len(s.Memo) == 3 {
			return s, errBroken
		}
		s.Next = append(s.Next, tasks("a")...)
		return s, nil
	})
	state, err := final(t, b)
	assert.ErrorIs(t, err, errBroken)
	assert.Equal(t, "in a b", state)
}

func TestRunningListsTasksOutermostFirst(t *testing.T) {
	inner := drawn("child", "Start>child")
	inner.Nodes["child"] = func(ctx context.Context, _ string) (string, error) { return names(graph.Running(ctx)), nil }
	outer := drawn("parent", "Start>parent")
	outer.Nodes["parent"] = func(ctx context.Context, _ string) (string, error) { return compile(t, inner).Start("").Final(ctx) }
	state, err := final(t, outer)
	require.NoError(t, err)
	assert.Equal(t, "in [parent child]", state)
	assert.Empty(t, graph.Running(t.Context()))
}

func TestLinksListsEachArrowOnce(t *testing.T) {
	b := drawn("a b", "Start>a a>b")
	b.AddRouter("a", strings.TrimSpace, "b", graph.End)
	b.AddEdge("a", "b")
	assert.Equal(t, []graph.Link{
		{From: graph.Start, To: "a"}, {From: "a", To: graph.End, Routed: true}, {From: "a", To: "b"}, {From: "a", To: "b", Routed: true},
	}, compile(t, b).Links())
}

func TestTasksAndWritesSurviveJSON(t *testing.T) {
	want := step{Next: []graph.Task{{ID: 1, Node: "a", Input: json.RawMessage(`{"n":1}`)}}, Writes: []write{{Task: 2, Node: "b", Update: "x"}}, Memo: json.RawMessage("1")}
	data, err := json.Marshal(want)
	require.NoError(t, err)
	var got step
	require.NoError(t, json.Unmarshal(data, &got))
	assert.Equal(t, want, got)
}

const loopSteps = 1000

// countUp returns a function that runs a node and a router loopSteps times.
func countUp(t testing.TB) func() {
	b := graph.New(func(total, n int) (int, error) { return total + n, nil })
	b.AddNode("add", func(context.Context, int) (int, error) { return 1, nil })
	b.AddEdge(graph.Start, "add")
	b.AddRouter("add", func(total int) string {
		if total < loopSteps {
			return "add"
		}
		return graph.End
	}, "add")
	b.Limit = loopSteps
	g, err := b.Compile()
	require.NoError(t, err)
	return func() {
		if total, err := g.Start(0).Final(t.Context()); err != nil || total != loopSteps {
			t.Fatalf("counted to %d: %v", total, err)
		}
	}
}

func TestAStepTakesAtMost12Allocations(t *testing.T) {
	assert.LessOrEqual(t, testing.AllocsPerRun(3, countUp(t))/loopSteps, 12.0)
}

func BenchmarkLoop(b *testing.B) {
	run := countUp(b)
	allocations := testing.AllocsPerRun(1, run)
	for b.Loop() {
		run()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*loopSteps), "ns/step")
	b.ReportMetric(allocations/loopSteps, "allocs/step")
}

func TestHaltOfNoErrorIsNoError(t *testing.T) { require.NoError(t, graph.Halt(nil)) }
