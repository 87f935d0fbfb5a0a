package parallel_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
)

func TestKeptWorkArrivesAtAJoinAfterAnEditButNotAfterNewInput(t *testing.T) {
	b := graph.New(func(state, update int) (int, error) { return state + update, nil })
	for _, name := range []string{"a", "b", "both"} {
		b.AddNode(name, func(context.Context, int) (int, error) { return 1, nil })
	}
	b.AddEdge(graph.Start, "a", "b")
	parallel.Join(b, []string{"a", "b"}, "both")
	g, err := b.Compile()
	require.NoError(t, err)
	halfDone := graph.Step[int, int]{
		Next: []graph.Task{{Node: "a"}, {ID: 1, Node: "b"}},
		Done: []graph.Write[int]{{Node: "a", Update: 1, Restored: true}},
	}

	edited, err := g.Inject(halfDone, "b", 1)
	require.NoError(t, err)
	assert.Equal(t, []graph.Task{{Node: "both"}}, edited.Next)

	restarted, err := g.Inject(halfDone, graph.Start, 1)
	require.NoError(t, err)
	assert.Equal(t, halfDone.Next, restarted.Next)
	assert.Nil(t, restarted.Memo)
}
