package parallel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/shared/exercisetest"
)

// In these tests an update is the list of the fields that it overwrites.
func newGuard() func([]graph.Write[log]) error {
	return parallel.OneWriter(func(update log) []string { return update })
}

func sets(node string, fields ...string) graph.Write[log] {
	return graph.Write[log]{Node: node, Update: fields}
}

func step(x *exercisetest.T, writes ...graph.Write[log]) []graph.Write[log] {
	var given strings.Builder
	for i := range writes {
		writes[i].Task = i
		fmt.Fprintf(&given, "node %s overwrites %q\n", writes[i].Node, writes[i].Update)
	}
	x.Given("%s", given.String())
	return writes
}

func TestExercise2_AllowsOneWriterOfEachField(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Writes to different fields give the same state in any order, so there is nothing to refuse.")
	name, field := x.Cities(3), x.Words(3)
	writes := step(x, sets(name[0], field[0]), sets(name[1]), sets(name[2], field[1], field[2]))
	require.NoError(x, newGuard()(writes), "The guard refused a step with no conflict.")
}

func TestExercise2_RefusesTwoWritersAndNamesThem(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Otherwise the node whose name sorts last wins, and the other's work vanishes. Whoever reads the error must know where to look.")
	name, field := x.Cities(4), x.Words(4)
	for _, writes := range [][]graph.Write[log]{
		{sets(name[0], field[0]), sets(name[1], field[0])},
		{sets(name[2], field[3]), sets(name[0], field[1], field[0]), sets(name[3]), sets(name[1], field[2], field[0])},
	} {
		err := newGuard()(step(x, writes...))
		require.ErrorIs(x, err, parallel.ErrTwoWriters, "Two nodes overwrite %q, and the guard did not say so.", field[0])
		for _, part := range []string{field[0], name[0], name[1]} {
			require.ErrorContains(x, err, part, "The error must name the field and both nodes.")
		}
	}
}

func TestExercise2_RefusesTwoTasksOfOneNode(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("In a fan-out every task has the same node. That is where most conflicts come from.")
	name, field := x.City(), x.Word()
	err := newGuard()(step(x, sets(name, field), sets(name, field)))
	require.ErrorIs(x, err, parallel.ErrTwoWriters, "The guard let two tasks of one node overwrite a field.")
}

func TestExercise2_JudgesEachStepOnItsOwn(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("One guard serves every step of every run. A later step has seen the earlier write, so it may replace it.")
	name, field, guard := x.Cities(3), x.Word(), newGuard()
	require.NoError(x, guard(step(x, sets(name[0], field), sets(name[1]))), "The guard refused a step with no conflict.")
	require.NoError(x, guard(step(x, sets(name[1]), sets(name[2], field))), "The guard refused this step because an earlier one set %q.", field)
}
