package main_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
)

// plan is a random graph. Each node is led to from earlier ones, where -1 is Start.
type plan []nodePlan

type nodePlan struct {
	Way         string // edge, edges, router, send or join
	From, Other int    // Other is the second source of edges and of a join
	Asks        bool
	Repeats     bool // a router leads back to it, once
	Child       plan
}

// plans makes graphs of up to size nodes, whose subgraphs are smaller.
func plans(size int) *rapid.Generator[plan] {
	return rapid.Custom(func(t *rapid.T) plan {
		p := make(plan, rapid.IntRange(size/2+1, size).Draw(t, "nodes"))
		for i := range p {
			source := rapid.IntRange(-1, i-1)
			p[i] = nodePlan{
				Way:  rapid.SampledFrom(words{"edge", "join", "send", "router", "edges"}).Draw(t, "way"),
				From: source.Draw(t, "from"), Other: source.Draw(t, "other"),
			}
			switch rapid.SampledFrom(words{"plain", "child", "asks", "repeats", "plain"}).Draw(t, "sort") {
			case "asks":
				p[i].Asks = true
			case "repeats":
				p[i].Repeats = true
			case "child":
				if size > 1 {
					p[i].Child = plans(size/2).Draw(t, "child")
				}
			}
		}
		return p
	})
}

// world is what a plan's nodes run in.
type world struct {
	limit int
	// work is called with a word that stands for the task and all that it sees.
	work func(ctx context.Context, word string) error
}

func hash(parts ...any) uint32 { return crc32.ChecksumIEEE(fmt.Append(nil, parts...)) }

func (w world) draw(t require.TestingT, prefix string, p plan) *builder {
	b := newBuilder(w.limit)
	nameOf := func(i int) string {
		if i < 0 {
			return graph.Start
		}
		return prefix + string(rune('a'+i))
	}
	for i, n := range p {
		name, from := nameOf(i), nameOf(n.From)
		if n.Child != nil {
			b.AddNode(name, shared(t, name, w.draw(t, name, n.Child)))
		} else {
			b.AddNode(name, w.leaf(name, n.Asks))
		}
		switch {
		case n.Way == "join" && n.From >= 0 && n.Other >= 0:
			parallel.Join(b, words{from, nameOf(n.Other)}, name)
		case n.Way == "send":
			b.Connect(from, parallel.FanOut[words, words](name, func(state words) []int { return []int{1, 2, 1}[:1+hash(state)%3] }))
		case n.Way == "router":
			b.AddRouter(from, func(state words) string { return words{name, name, graph.End}[hash(state, name)%3] }, name)
		case n.Way == "edges":
			b.AddEdge(nameOf(n.Other), name)
			fallthrough
		default:
			b.AddEdge(from, name)
		}
		if n.Repeats {
			b.AddRouter(name, func(state words) string {
				others := slices.DeleteFunc(slices.Clone(state), func(word string) bool { return strings.HasPrefix(word, name+":") })
				if len(state)-len(others) < 2 {
					return name
				}
				return graph.End
			}, name)
		}
	}
	return b
}

// leaf adds a word that depends on its state, its path and its answer, so that a
// task that is shown the wrong one of any of them changes the end of the run.
func (w world) leaf(name string, asks bool) node {
	return func(ctx context.Context, state words) (words, error) {
		word := fmt.Sprintf("%s:%x", name, hash(state, graph.Running(ctx)))
		if asks {
			reply, err := interrupt.Ask[string](ctx, "echo", word)
			if err != nil {
				return nil, err
			}
			word += "=" + reply
		}
		if w.work != nil {
			if err := w.work(ctx, word); err != nil {
				return nil, err
			}
		}
		return words{word}, nil
	}
}

// finish takes th to its end from wherever it stands. It answers one question at
// a time, the one that order picks, with the question itself.
func finish(t require.TestingT, th thread, order uint32) words {
	ctx := context.Background()
	status, err := th.Status(ctx)
	require.NoError(t, err)
	run := th.Resume()
	if status.Checkpoint == 0 {
		run = th.Start(words{"go"})
	}
	state, err := run.Final(ctx)
	for err != nil {
		requirePaused(t, err)
		waiting, failure := interrupt.Pending(ctx, th)
		require.NoError(t, failure)
		require.NotEmpty(t, waiting, "the run paused, but no question is waiting")
		q := waiting[int(hash(order, len(waiting))%uint32(len(waiting)))]
		state, err = answer(th, q, string(q.Value))
	}
	return state
}
