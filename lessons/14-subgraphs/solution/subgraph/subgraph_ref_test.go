package subgraph_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/subgraph"
	"example.com/agent-workbook/shared/errkind"
)

// wide returns a graph that runs n this many times, up to limit at once.
func wide(t require.TestingT, width, limit int, n node) *words {
	b := graph.New(reduce)
	b.Execute = parallel.Execute[string, string](limit)
	b.AddNode("each", n)
	b.Connect(graph.Start, parallel.FanOut[string, string]("each", func(string) []int { return make([]int, width) }))
	g, err := b.Compile()
	require.NoError(t, err)
	return g
}

func TestMaxDepthItselfIsAllowed(t *testing.T) {
	n := says("bottom")
	for range subgraph.MaxDepth {
		n = calls("child", chain(t, n), "")
	}
	got, err := saved(chain(t, n)).Start("").Final(t.Context())
	require.NoError(t, err)
	require.Equal(t, "bottom", got)
}

func TestEndlessNestingMeetsALimit(t *testing.T) {
	for _, c := range []struct {
		width, limit, most int
		onThread           bool
	}{{1, 1, 17, true}, {50, 1, 17, true}, {2, 2, 1_100, false}, {8, 8, 4_700, false}} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var g *words
				var tasks atomic.Int64
				g = wide(t, c.width, c.limit, func(ctx context.Context, state string) (string, error) {
					tasks.Add(1)
					time.Sleep(time.Second) // on the fake clock, so each level fills before the next begins
					return calls("again", g, "")(ctx, state)
				})
				parent := saved(chain(t, calls("first", g, "")))
				run := parent.Graph.Start("")
				if c.onThread {
					run = parent.Start("")
				}
				_, err := run.Final(t.Context())
				require.ErrorIs(t, err, subgraph.ErrTooDeep)
				require.ErrorIs(t, err, graph.ErrHalt)
				require.Equal(t, "too_deep", errkind.Of(err))
				require.Less(t, len(err.Error()), 200)
				require.LessOrEqual(t, int(tasks.Load()), c.most)
			})
		})
	}
}

func TestManyDeepChildrenMayRunInTurn(t *testing.T) {
	var ran atomic.Int64
	leaf := chain(t, func(context.Context, string) (string, error) { ran.Add(1); return "", nil })
	g := wide(t, 600, 8, calls("leaf", leaf, ""))
	for range 4 {
		g = chain(t, calls("child", g, ""))
	}
	_, err := g.Start("").Final(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, 600, ran.Load())
}

func TestAChildInALoopStartsAfreshEachStep(t *testing.T) {
	echo := chain(t, says("done"))
	got, err := saved(chain(t, calls("child", echo, "one"), calls("child", echo, "two"))).Start("").Final(t.Context())
	require.NoError(t, err)
	require.Equal(t, "one done two done", got)
}

func TestATaskMayCallOneChildInALoop(t *testing.T) {
	g := chain(t, asks)
	parent := saved(chain(t, func(ctx context.Context, state string) (all string, _ error) {
		for _, city := range []string{"Oslo", "Lima"} {
			got, err := calls("child", g, city)(ctx, state)
			if err != nil {
				return "", err
			}
			all = join(all, got)
		}
		return all, nil
	}))
	got, err := parent.Start("").Final(t.Context())
	for _, answer := range []struct{ id, text string }{{"1.0/child/1.0/word", `"snow"`}, {"1.0/child#2/1.0/word", `"fog"`}} {
		require.True(t, interrupt.Paused(err), err)
		got, err = interrupt.Resume(parent, interrupt.Answers{answer.id: []byte(answer.text)}).Final(t.Context())
	}
	require.NoError(t, err)
	require.Equal(t, "Oslo snow Lima fog", got)
}

// The sample is the log of a thread that has paused in a child.
func TestAChildSavedInTheFirstFormatResumes(t *testing.T) {
	data, err := os.ReadFile("testdata/paused-v1.json")
	require.NoError(t, err)
	var sample []struct {
		Seq, Parent int64
		Kind        string
		Data        json.RawMessage
	}
	require.NoError(t, json.Unmarshal(data, &sample))
	parent := saved(chain(t, calls("child", chain(t, says("again"), asks), "again")))
	for _, r := range sample {
		require.NoError(t, parent.Store.Append(t.Context(), parent.ID, store.Record{Seq: r.Seq, Parent: r.Parent, Kind: r.Kind, Data: r.Data}))
	}
	got, err := interrupt.Resume(parent, interrupt.Answers{"1.0/child/2.0/word": []byte(`"snow"`)}).Final(t.Context())
	require.NoError(t, err)
	require.Equal(t, "go Oslo looked snow", got)
}

func BenchmarkFanOutOfSubgraphs(b *testing.B) {
	for _, width := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(width), func(b *testing.B) {
			g := wide(b, width, 8, calls("child", chain(b, says("")), ""))
			b.ReportAllocs()
			for b.Loop() {
				_, err := saved(g).Start("").Final(b.Context())
				require.NoError(b, err)
			}
		})
	}
}
