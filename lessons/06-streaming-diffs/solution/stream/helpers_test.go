package stream_test

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

// In these tests a state is a sentence, and an update is its next word.
type (
	word  string
	step  = graph.Step[string, word]
	write = graph.Write[word]
	event = stream.Event[string, word]
	node  = graph.Node[string, word]
)

func (w word) Empty() bool { return w == "" }

func addWord(sentence string, w word) (string, error) {
	return strings.TrimSpace(sentence + " " + string(w)), nil
}

func says(w string) node {
	return func(context.Context, string) (word, error) { return word(w), nil }
}

// chain returns a graph that runs nodes in order, under the names a, b, c…
func chain(t testing.TB, nodes ...node) *graph.Graph[string, word] {
	t.Helper()
	b := graph.New(addWord)
	from := graph.Start
	for i, n := range nodes {
		name := string(rune('a' + i))
		b.AddNode(name, n)
		b.AddEdge(from, name)
		from = name
	}
	b.AddEdge(from, graph.End)
	g, err := b.Compile()
	require.NoError(t, err, "The test could not build its graph.")
	return g
}

func collect(events iter.Seq2[event, error]) (all []event, last error) {
	for e, err := range events {
		if last = err; err == nil {
			all = append(all, e)
		}
	}
	return all, last
}

func show(events ...event) string {
	if len(events) == 0 {
		return "(no events)"
	}
	lines := make([]string, len(events))
	for i, e := range events {
		switch e.Mode {
		case stream.Updates:
			lines[i] = fmt.Sprintf("update %q from %s", e.Update, e.Node)
		case stream.Values:
			lines[i] = fmt.Sprintf("value %q", e.State)
		case stream.Tokens:
			lines[i] = fmt.Sprintf("token %q from %s", e.Text, e.Node)
		case stream.Progress:
			lines[i] = fmt.Sprintf("progress %q from %s", e.Text, e.Node)
		default:
			lines[i] = fmt.Sprintf("an event whose Mode is %d", e.Mode)
		}
		if e.Checkpoint != 0 {
			lines[i] += fmt.Sprint(" at checkpoint ", e.Checkpoint)
		}
	}
	return strings.Join(lines, "\n")
}

func showStep(s step) string {
	lines := []string{fmt.Sprintf("a step at checkpoint %d, with the state %q", s.Checkpoint, s.State)}
	for _, w := range s.Writes {
		line := fmt.Sprintf("  %s wrote %q", w.Node, w.Update)
		if w.Restored {
			line += " (Restored)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
