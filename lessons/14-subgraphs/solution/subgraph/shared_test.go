package subgraph_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/14-subgraphs/solution/subgraph"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise3_TheParentGetsOnlyWhatChanged(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("What a node returns goes through the parent's reducer, on top of all that the parent has.")
	for added := 1; added <= 3; added++ {
		w := x.Words(1 + added)
		x.Given("the parent has [%s], and the child's nodes add %v", w[0], w[1:])
		var nodes []node
		for _, word := range w[1:] {
			nodes = append(nodes, says(word))
		}
		got, err := chain(x, subgraph.Shared("child", chain(x, nodes...), same, join)).Start(w[0]).Final(x.Context())
		require.NoError(x, err, "The run failed.")
		require.Equal(x, strings.Join(w, " "), got, "The parent should end with each word once, in order.")
	}
}

func TestExercise3_TheChildStartsFromTheParentsState(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Sharing a state means that the child can read what the parent knows.")
	word := x.Word()
	x.Given("the parent has [%s], and the child adds what it sees, in capitals", word)
	shout := chain(x, func(_ context.Context, state string) (string, error) { return strings.ToUpper(state), nil })
	got, err := chain(x, subgraph.Shared("child", shout, same, join)).Start(word).Final(x.Context())
	require.NoError(x, err, "The run failed.")
	require.Equal(x, join(word, strings.ToUpper(word)), got, "The parent ended with the wrong state.")
}

func TestExercise3_AChildThatChangesNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A child may find that there is nothing to do.")
	word := x.Word()
	x.Given("the parent has [%s], and the child ends without running a node", word)
	got, err := chain(x, subgraph.Shared("child", idle(x), same, join)).Start(word).Final(x.Context())
	require.NoError(x, err, "The run failed.")
	require.Equal(x, word, got, "The parent's state has changed.")
}
