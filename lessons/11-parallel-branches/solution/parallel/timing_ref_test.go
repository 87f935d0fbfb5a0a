package parallel_test

import (
	"context"
	"fmt"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/shared/proptest"
)

// A shape is a random graph. Every arrow leads to a later node, so its runs end.
type shape []arrow

// An arrow leads to the node whose number is the arrow's place in its shape.
type arrow struct {
	Kind        string
	From, Other int // -1 is Start
	Wait        int // how long the node takes, when the run is at once
}

var shapes = rapid.Custom(func(t *rapid.T) shape {
	s := make(shape, rapid.IntRange(3, 6).Draw(t, "nodes"))
	for i := range s {
		earlier := rapid.IntRange(-1, i-1)
		s[i] = arrow{
			Kind: rapid.SampledFrom([]string{"edge", "edges", "join", "fan-out", "router"}).Draw(t, "kind"),
			From: earlier.Draw(t, "from"), Other: earlier.Draw(t, "other"), Wait: rapid.IntRange(0, 9).Draw(t, "wait"),
		}
	}
	return s
})

// draw builds s. With a limit of 0 it is lesson 03's loop, and nothing waits.
func (s shape) draw(limit int, ran *atomic.Int64) *builder {
	name := func(i int) string {
		if i < 0 {
			return graph.Start
		}
		return "n" + strconv.Itoa(i)
	}
	b := logging()
	if limit > 0 {
		b.Execute = parallel.Execute[log, log](limit)
	}
	for i, a := range s {
		to := name(i)
		b.AddNode(to, func(ctx context.Context, state log) (log, error) {
			ran.Add(1)
			task := graph.Running(ctx)[0]
			time.Sleep(time.Duration(limit * (a.Wait + 7*task.ID) % 11))
			return log{fmt.Sprintf("%s(%s) saw %d", to, task.Input, len(state))}, nil
		})
		switch a.Kind {
		case "edges":
			b.AddEdge(name(a.Other), to)
			fallthrough
		case "edge":
			b.AddEdge(name(a.From), to)
		case "join":
			parallel.Join(b, []string{name(a.From), name(a.Other)}, to)
		case "fan-out":
			b.Connect(name(a.From), parallel.FanOut[log, log](to, func(state log) []int { return []int{len(state), 0} }))
		case "router":
			b.AddRouter(name(a.From), func(state log) string { return []string{to, to, graph.End}[len(state)%3] }, to)
		}
	}
	return b
}

func TestAnyOrderOfFinishingGivesTheSameState(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		s := shapes.Draw(r, "shape")
		var ran atomic.Int64
		want, err := compile(t, s.draw(0, &ran)).Start(nil).Final(t.Context())
		require.NoError(r, err)
		for _, limit := range []int{2, 3, 8} {
			var got log
			synctest.Test(t, func(t *testing.T) {
				got, err = compile(t, s.draw(limit, &ran)).Start(nil).Final(t.Context())
			})
			require.NoError(r, err)
			require.Equal(r, want, got)
		}
	})
}

func TestAStopAfterAnyRecordResumesToTheSameState(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		s := shapes.Draw(r, "shape")
		var tasks atomic.Int64
		want, err := compile(t, s.draw(0, &tasks)).Start(nil).Final(t.Context())
		require.NoError(r, err)
		for records, killed := int64(1), true; killed; records++ {
			var kept, got log
			var ran atomic.Int64
			synctest.Test(t, func(t *testing.T) {
				memory := new(store.Memory)
				_, stop := threadOf(t, s.draw(3, new(atomic.Int64)), killedAfter(records, memory)).Start(nil).Final(t.Context())
				if killed = stop != nil; killed {
					require.ErrorIs(t, stop, errKilled)
				}
				again := threadOf(t, s.draw(2, &ran), memory)
				status, loadErr := again.Status(t.Context())
				require.NoError(t, loadErr)
				kept = status.State
				got, err = again.Resume().Final(t.Context())
			})
			require.NoError(r, err)
			require.Equal(r, want, got, "stopped after record %d", records)
			require.Equal(r, tasks.Load()-int64(len(kept)), ran.Load(), "saved work ran again after record %d", records)
		}
	})
}
