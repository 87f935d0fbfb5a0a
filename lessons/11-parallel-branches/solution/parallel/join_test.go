package parallel_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/shared/exercisetest"
)

// arrive checks one call of Arrive. A nil want means that the join must fire.
func arrive(x *exercisetest.T, from, arrived, wrote, want []string) {
	x.Given("waits for     %q\narrived       %q\nin this step  %q", from, arrived, wrote)
	now, fire := parallel.Arrive(slices.Clone(from), slices.Clone(arrived), writesBy(wrote...))
	if want == nil {
		require.True(x, fire, "Every node has arrived, and the join did not fire.")
		require.Empty(x, now, "The join fired but kept its arrivals, so it would fire again at the next step.")
		return
	}
	require.False(x, fire, "The join fired while a node was still missing.")
	sorted := func(nodes []string) string { return strings.Join(slices.Sorted(slices.Values(nodes)), ", ") }
	require.Equal(x, sorted(want), sorted(now), "Arrive returned the wrong arrivals.")
}

func TestExercise4_RemembersWhoHasArrived(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Branches of different lengths end in different steps. What you return is all that the next step will know.")
	n := x.Words(3)
	arrive(x, n, nil, n[1:2], n[1:2])
	arrive(x, n, n[2:], n[:1], []string{n[0], n[2]})
	arrive(x, n, n[:2], nil, n[:2])
}

func TestExercise4_FiresWhenAllHaveArrivedAndEmpties(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("In a graph with a cycle, the join is used again, and must wait again.")
	n := x.Words(3)
	arrive(x, n, n[1:], n[:1], nil)
	arrive(x, n, nil, n, nil)
	arrive(x, n[:1], nil, n, nil)
}

func TestExercise4_CountsEachOfItsOwnNodesOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A fan-out gives one node many writes. They say nothing of the other branches.")
	n := x.Words(4)
	arrive(x, n[:2], nil, []string{n[0], n[0]}, n[:1])
	arrive(x, n[:2], n[:1], n[:1], n[:1])
	arrive(x, n[:2], n[:1], n[2:], n[:1])
	arrive(x, n[:2], nil, n[2:], []string{})
}

func TestExercise4_ChangesNoArgument(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Every run of the graph shares from. Appending to a slice can write to its caller's array, too.")
	from, array, writes := []string{"c", "a", "d", "b"}, []string{"d", "a", "spare"}, writesBy("z", "b")
	x.Given("waits for     %q\narrived       %q, with room for one more\nin this step  z and b", from, array[:2])
	now, _ := parallel.Arrive(from, array[:2], writes)
	require.Len(x, now, 3, "Arrive returned the wrong arrivals.")
	require.Equal(x, []string{"c", "a", "d", "b"}, from, "Arrive changed from.")
	require.Equal(x, []string{"d", "a", "spare"}, array, "Arrive changed the array behind arrived.")
	require.Equal(x, writesBy("z", "b"), writes, "Arrive changed the writes.")
}

// uneven has a branch of two steps and one of three, and no edge to report yet.
func uneven() *builder {
	b := logging("a1", "a2", "b1", "b2", "b3", "report")
	b.AddEdge(graph.Start, "a1", "b1")
	b.AddEdge("a1", "a2")
	b.AddEdge("b1", "b2")
	b.AddEdge("b2", "b3")
	return b
}

func TestExercise4_RunsANodeOnceAfterUnevenBranches(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("With two plain edges the report would run twice, the first time without b3's work.")
	x.Given("Start -> a1 -> a2\nStart -> b1 -> b2 -> b3\na join of a2 and b3 leads to report")
	b := uneven()
	parallel.Join(b, []string{"a2", "b3"}, "report")
	got, err := compile(x, b).Start(nil).Final(x.Context())
	require.NoError(x, err, "The run failed.")
	require.Equal(x, "a1 b1 a2 b2 b3 report", strings.Join(got, " "), "The report must run once, and last.")
}
