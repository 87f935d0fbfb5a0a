package subgraph_test

import (
	"context"
	"errors"
	"strings"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// In these tests a state is some words, and an update is some more.
type (
	words  = graph.Graph[string, string]
	node   = graph.Node[string, string]
	step   = graph.Step[string, string]
	write  = graph.Write[string]
	thread = checkpoint.Thread[string, string]
)

var errOffline = errors.New("station offline")

func join(first, second string) string { return strings.TrimSpace(first + " " + second) }

func reduce(state, update string) (string, error) { return join(state, update), nil }

func same(state string) string { return state }

func says(word string) node {
	return func(context.Context, string) (string, error) { return word, nil }
}

// chain returns a graph that runs nodes one after another, as a, b, c…
func chain(t require.TestingT, nodes ...node) *words {
	b := graph.New(reduce)
	from := graph.Start
	for i, n := range nodes {
		name := string(rune('a' + i))
		b.AddNode(name, n)
		b.AddEdge(from, name)
		from = name
	}
	g, err := b.Compile()
	require.NoError(t, err, "The test's graph did not compile.")
	return g
}

func saved(g *words) thread { return thread{Graph: g, Store: new(store.Memory), ID: "main"} }

// idle returns a graph that ends at once.
func idle(t require.TestingT) *words {
	b := graph.New(reduce)
	b.AddEdge(graph.Start, graph.End)
	g, err := b.Compile()
	require.NoError(t, err, "The test's graph did not compile.")
	return g
}
