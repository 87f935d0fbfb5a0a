package subgraph_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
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
	}{{1, 1, 17, true}, {50, 1, 17, true}, {2, 2, 2_100, true}, {8, 8, 5_000, false}} {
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
				require.LessOrEqual(t, int(tasks.Load()), 2*c.most)
			})
		})
	}
}

func TestManyDeepChildrenMayRunInTurn(t *testing.T) {
	var ran atomic.Int64
	leaf := chain(t, func(context.Context, string) (string, error) { ran.Add(1); return "", nil })
	g := wide(t, 1_500, 8, calls("leaf", leaf, ""))
	for range 4 {
		g = chain(t, calls("child", g, ""))
	}
	_, err := g.Start("").Final(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, 1_500, ran.Load())
}

func TestAChildInALoopStartsAfreshEachStep(t *testing.T) {
	echo := chain(t, says("done"))
	got, err := saved(chain(t, calls("child", echo, "one"), calls("child", echo, "two"))).Start("").Final(t.Context())
	require.NoError(t, err)
	require.Equal(t, "one done two done", got)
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
