package checkpoint_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// In these tests a state is a sentence, and an update is its next word.
type (
	thread = checkpoint.Thread[string, string]
	saved  = checkpoint.Checkpoint[string, string]
	step   = graph.Step[string, string]
)

var errBadWord = errors.New("the reducer refuses this word")

func addWord(sentence, word string) (string, error) {
	if word == "BAD" {
		return "", errBadWord
	}
	return strings.TrimSpace(sentence + " " + word), nil
}

// A world is a thread, and a note of which nodes have run on it.
type world struct {
	thread
	ran []string
	// work, if it has a node's name, runs in that node. Otherwise a node's update
	// is its name.
	work map[string]func(context.Context) (string, error)
}

// newWorld makes a graph that runs the stages in order. A stage is a list of
// nodes that run in one step, such as "a b".
func newWorld(t testing.TB, stages ...string) *world {
	t.Helper()
	w := &world{work: map[string]func(context.Context) (string, error){}}
	b := graph.New(addWord)
	from := graph.Start
	for _, stage := range stages {
		names := strings.Fields(stage)
		for _, name := range names {
			b.AddNode(name, func(ctx context.Context, _ string) (string, error) {
				w.ran = append(w.ran, name)
				if work := w.work[name]; work != nil {
					return work(ctx)
				}
				return name, nil
			})
			b.AddEdge(name, graph.End)
		}
		b.AddEdge(from, names...)
		from = names[0]
	}
	g, err := b.Compile()
	require.NoError(t, err, "The test could not build its graph.")
	w.thread = thread{Graph: g, Store: new(store.Memory), ID: "t"}
	return w
}

// failOnce makes a node fail the next time that it runs.
func (w *world) failOnce(node string, err error) {
	w.work[node] = func(context.Context) (string, error) {
		delete(w.work, node)
		return "", err
	}
}

func (w *world) status(t testing.TB) checkpoint.Status[string] {
	t.Helper()
	status, err := w.Status(context.Background())
	require.NoError(t, err, "The thread cannot be loaded.")
	return status
}

func (w *world) records(t testing.TB) []store.Record {
	t.Helper()
	found, err := w.Store.Read(context.Background(), w.ID, store.Newest, 100_000)
	require.NoError(t, err, "The store cannot be read.")
	return found
}

// play shows each step of run on a line, and returns the last error. It asks for
// more even after an error. If each returns false, it stops.
func play(ctx context.Context, run graph.Run[string, string], each func(step) bool) (lines string, last error) {
	var seen []string
	stopped := false
	run(ctx)(func(s step, err error) bool {
		switch {
		case stopped:
			seen = append(seen, "another step, after yield returned false")
		case err != nil:
			seen, last = append(seen, "an error"), err
		default:
			seen = append(seen, fmt.Sprintf("checkpoint %d: %s", s.Checkpoint, s.State))
			stopped = each != nil && !each(s)
		}
		stopped = stopped || len(seen) > 50
		return !stopped
	})
	return strings.Join(seen, "\n"), last
}

func until(id int64) func(step) bool { return func(s step) bool { return s.Checkpoint < id } }
