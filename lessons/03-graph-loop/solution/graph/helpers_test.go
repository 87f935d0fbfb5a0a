package graph_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// The tests' graphs are small enough to read. An update is a word, and the
// state is the words so far.
type (
	builder = graph.Builder[string, string]
	edge    = graph.Edge[string, string]
	step    = graph.Step[string, string]
	write   = graph.Write[string]
)

var errBroken = errors.New("broken on purpose")

// addWord is the reducer. It refuses the word "poison".
func addWord(state, word string) (string, error) {
	if word == "poison" {
		return "", errBroken
	}
	return strings.TrimSpace(state + " " + word), nil
}

func says(word string) graph.Node[string, string] {
	return func(context.Context, string) (string, error) { return word, nil }
}

func fails(context.Context, string) (string, error) { return "", errBroken }

// drawn returns a builder with these nodes, each of which says its own name,
// and these edges, written as "Start>a a>b,c b>End".
func drawn(nodes, edges string) *builder {
	b := graph.New(addWord)
	for name := range strings.FieldsSeq(nodes) {
		b.AddNode(name, says(name))
	}
	for arrow := range strings.FieldsSeq(strings.NewReplacer("Start", graph.Start, "End", graph.End).Replace(edges)) {
		from, to, _ := strings.Cut(arrow, ">")
		b.AddEdge(from, strings.Split(to, ",")...)
	}
	return b
}

func compile(t testing.TB, b *builder) *graph.Graph[string, string] {
	g, err := b.Compile()
	require.NoError(t, err, "The test's own graph did not compile. Check exercise 3.4.")
	return g
}

func tasks(nodes ...string) []graph.Task {
	var all []graph.Task
	for _, node := range nodes {
		all = append(all, graph.Task{Node: node})
	}
	return all
}

func names(tasks []graph.Task) string {
	var nodes []string
	for _, task := range tasks {
		if task.Input != nil {
			task.Node += "(input " + string(task.Input) + ")"
		}
		nodes = append(nodes, task.Node)
	}
	return fmt.Sprint(nodes)
}

func writers(writes []write) string {
	var nodes []string
	for _, w := range writes {
		nodes = append(nodes, draw.Name(w.Node))
	}
	return fmt.Sprint(nodes)
}

// caught returns the panic that got out of f, if one did.
func caught(f func()) (err error) {
	defer graph.Catch(&err)
	f()
	return nil
}
