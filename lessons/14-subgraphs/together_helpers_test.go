// The files named together_* check that parallel branches, interrupts, time travel
// and subgraphs work in combination, on every store and whatever the timing.

package main_test

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/subgraph"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A state is a list of words, and an update is some more.
type (
	words   = []string
	builder = graph.Builder[words, words]
	node    = graph.Node[words, words]
	thread  = checkpoint.Thread[words, words]
)

func concat(first, second words) words { return slices.Concat(first, second) }

func newBuilder(limit int) *builder {
	b := graph.New(func(state, update words) (words, error) { return concat(state, update), nil })
	b.Execute, b.Limit = parallel.Execute[words, words](limit), 100
	return b
}

func compile(t require.TestingT, b *builder) *graph.Graph[words, words] {
	g, err := b.Compile()
	require.NoError(t, err)
	return g
}

func shared(t require.TestingT, name string, b *builder) node {
	return subgraph.Shared(name, compile(t, b), func(state words) words { return state }, concat)
}

// onEachStore runs test on memory and on SQLite. Each call of reopen stands for
// another process: on SQLite it closes the file and opens it again.
func onEachStore(t *testing.T, test func(t *testing.T, reopen func() store.Store)) {
	t.Run("memory", func(t *testing.T) {
		memory := new(store.Memory)
		test(t, func() store.Store { return memory })
	})
	t.Run("sqlite", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "threads.db")
		var file *sqlite.Store
		shut := func() {
			if file != nil {
				require.NoError(t, file.Close())
			}
		}
		defer shut()
		test(t, func() store.Store {
			shut()
			var err error
			file, err = sqlite.Open(t.Context(), path)
			require.NoError(t, err)
			return file
		})
	})
}

// tally counts what happened in the world outside, which outlives a process.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *tally) add(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	c.counts[name]++
}

func (c *tally) all() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.counts)
}

// says returns a node that adds word, and is counted.
func (c *tally) says(word string) node {
	return func(context.Context, words) (words, error) { c.add(word); return words{word}, nil }
}

func pending[S, U any](t require.TestingT, th checkpoint.Thread[S, U], want int) []interrupt.Question {
	waiting, err := interrupt.Pending(context.Background(), th)
	require.NoError(t, err)
	require.Len(t, waiting, want)
	return waiting
}

func answer[S, U any](th checkpoint.Thread[S, U], q interrupt.Question, text string) (S, error) {
	return interrupt.Resume(th, interrupt.Answers{q.ID: json.RawMessage(text)}).Final(context.Background())
}

func requirePaused(t require.TestingT, err error) {
	require.True(t, interrupt.Paused(err), "want a pause, got %v", err)
}

// records returns a thread's whole log, oldest first.
func records(t require.TestingT, s store.Store, id string) []store.Record {
	all, err := s.Read(context.Background(), id, store.Newest, 1_000_000)
	require.NoError(t, err)
	slices.Reverse(all)
	return all
}
