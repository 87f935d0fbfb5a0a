package interrupt_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
)

// A log is both the state and the update of these tests' graphs. The reducer appends.
type log = []string

type (
	node   = graph.Node[log, log]
	thread = checkpoint.Thread[log, log]
)

func newBuilder() *graph.Builder[log, log] {
	return graph.New(func(state, update log) (log, error) { return slices.Concat(state, update), nil })
}

func threadOf(t testing.TB, b *graph.Builder[log, log]) thread {
	g, err := b.Compile()
	require.NoError(t, err, "The test's graph did not compile.")
	return thread{Graph: g, Store: new(store.Memory), ID: "main"}
}

// siblings returns a new thread of a graph with one step, of nodes named a, b, c…
func siblings(t testing.TB, nodes ...node) thread {
	b := newBuilder()
	b.Execute = parallel.Execute[log, log](4)
	for i, n := range nodes {
		name := string(rune('a' + i))
		b.AddNode(name, n)
		b.AddEdge(graph.Start, name)
	}
	return threadOf(t, b)
}

// asking returns a node that asks each question in turn, and logs the answers.
func asking(questions ...string) node {
	return func(ctx context.Context, _ log) (log, error) {
		var answers log
		for _, question := range questions {
			answer, err := interrupt.Ask[string](ctx, question, question+"?")
			if err != nil {
				return nil, err
			}
			answers = append(answers, question+": "+answer)
		}
		return answers, nil
	}
}

// pauses takes run to its pause, and returns the questions that are waiting.
func pauses(t testing.TB, saved thread, run graph.Run[log, log], want int) []interrupt.Question {
	_, err := run.Final(t.Context())
	require.ErrorIs(t, err, interrupt.ErrPaused, "The run did not pause, though a question has no answer.")
	waiting, err := interrupt.Pending(t.Context(), saved)
	require.NoError(t, err, "The thread did not load.")
	require.Equal(t, want, len(waiting), "The thread has the wrong number of waiting questions.")
	return waiting
}

func records(t testing.TB, saved thread) int {
	all, err := saved.Store.Read(t.Context(), saved.ID, store.Newest, 1000)
	require.NoError(t, err)
	return len(all)
}

var errDiskFull = errors.New("disk full")

// fullStore can be read, and takes no more records.
type fullStore struct{ store.Store }

func (fullStore) Append(context.Context, string, store.Record) error { return errDiskFull }
