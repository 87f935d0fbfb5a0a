package parallel_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// A log is both the state and the update of these tests' graphs. The reducer
// appends, so a state shows what ran and in which order it was applied.
type log = []string

type (
	builder = graph.Builder[log, log]
	node    = graph.Node[log, log]
	thread  = checkpoint.Thread[log, log]
)

// logging starts a graph with nodes that each log their own name.
func logging(names ...string) *builder {
	b := graph.New(func(state, update log) (log, error) { return slices.Concat(state, update), nil })
	for _, name := range names {
		b.AddNode(name, func(context.Context, log) (log, error) { return log{name}, nil })
	}
	return b
}

func compile[S, U any](t testing.TB, b *graph.Builder[S, U]) *graph.Graph[S, U] {
	g, err := b.Compile()
	require.NoError(t, err, "The test's graph did not compile.")
	return g
}

func threadOf(t testing.TB, b *builder, s store.Store) thread {
	return thread{Graph: compile(t, b), Store: s, ID: "main"}
}

func writesBy(nodes ...string) []graph.Write[log] {
	writes := make([]graph.Write[log], len(nodes))
	for i, name := range nodes {
		writes[i] = graph.Write[log]{Task: i, Node: name}
	}
	return writes
}

// hookedStore shows each record to a function, which may refuse it.
type hookedStore struct {
	store.Store
	before func(store.Record) error
}

func (s hookedStore) Append(ctx context.Context, id string, record store.Record) error {
	if err := s.before(record); err != nil {
		return err
	}
	return s.Store.Append(ctx, id, record)
}
