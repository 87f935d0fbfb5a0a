package parallel_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/stepmemo"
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

func TestAJoinSharesTheMemoWithAnotherOwner(t *testing.T) {
	count := func(step graph.Step[log, log]) (graph.Step[log, log], error) {
		steps, err := stepmemo.Get[int](step.Memo, "steps")
		if err == nil {
			step.Memo, err = stepmemo.Set(step.Memo, "steps", steps+1)
		}
		return step, err
	}
	for _, position := range []int{0, 1} { // before the join, and after it
		b := joined()
		b.After = slices.Insert(b.After, position, count)
		var last graph.Step[log, log]
		for step, err := range compile(t, b).Start(nil)(t.Context()) {
			require.NoError(t, err)
			last = step
		}
		assert.Equal(t, log{"a1", "b1", "a2", "b2", "b3", "report"}, last.State)
		assert.JSONEq(t, `{"steps":5}`, string(last.Memo))
	}
}

func TestAMemoThatCannotBeSharedIsNamed(t *testing.T) {
	b := joined()
	b.After = append(b.After, func(step graph.Step[log, log]) (graph.Step[log, log], error) {
		step.Memo = json.RawMessage("7")
		return step, nil
	})
	_, err := compile(t, b).Start(nil).Final(t.Context())
	assert.ErrorContains(t, err, "the step's Memo is 7, but must be a JSON object")
}
