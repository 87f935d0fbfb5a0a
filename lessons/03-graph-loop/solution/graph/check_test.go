package graph_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercisetest"
)

func sketch(x *exercisetest.T, nodes, edges string) *builder {
	x.Given("nodes  %s\nedges  %s", nodes, strings.NewReplacer(" ", "; ", ">", " -> ").Replace(edges))
	return drawn(nodes, edges)
}

// check fails if Check does not return, as when it follows a cycle for ever.
func check(x *exercisetest.T, b *builder) error {
	result := make(chan error, 1)
	go func() { result <- b.Check() }()
	select {
	case err := <-result:
		return err
	case <-time.After(3 * time.Second):
		x.Fatal("Check did not return. Does it remember which nodes it has visited?")
		return nil
	}
}

func requireInvalid(x *exercisetest.T, nodes, edges, culprit, sentence string) {
	err := check(x, sketch(x, nodes, edges))
	require.ErrorIs(x, err, graph.ErrInvalid, sentence)
	require.ErrorContains(x, err, culprit, "The error does not name the node at fault.")
}

func TestExercise4_NeedsAnEdgeFromStart(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Such a graph would run, do nothing, and report success.")
	requireInvalid(x, "", "", "", "Check accepted an empty graph.")
	requireInvalid(x, "a", "a>End", "", "Check accepted a graph in which no edge leaves Start.")
}

func TestExercise4_AcceptsGoodGraphs(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Cycles, branches and nodes with no edge after them are all in use in later lessons.")
	for _, c := range [][2]string{
		{"a", "Start>a a>End"},
		{"a", "Start>a"},
		{"", "Start>End"},
		{"a b c d", "Start>d d>c c>b b>a"},
		{"a b c d", "Start>a Start>b a>End,c b>c b>d"},
		{"a b", "Start>a a>b b>a"},
		{"a b", "Start>a a>a a>b b>a"},
	} {
		require.NoError(x, check(x, sketch(x, c[0], c[1])), "Check refused a graph that breaks no rule.")
	}
}

func TestExercise4_EdgesLeadToNodes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A misspelt name on a rare path would otherwise wait until a user takes that path.")
	w := x.Word()
	for _, edges := range []string{"Start>a a>" + w, "Start>a," + w, "Start>a a>End a>End," + w} {
		requireInvalid(x, "a", edges, w, "Check accepted an edge that leads to no node.")
	}
	requireInvalid(x, "a", "Start>a a>Start", "", "Check accepted an edge that leads to Start, which is not a node.")
}

func TestExercise4_EdgesLeaveNodes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Such an edge is never followed, so the run stops early with no error.")
	w := x.Word()
	requireInvalid(x, "a", "Start>a "+w+">a", w, "Check accepted an edge that leaves no node.")
	requireInvalid(x, "a", "Start>a a>End End>a", "", "Check accepted an edge that leaves End, which is not a node.")
}

func TestExercise4_EveryNodeIsReached(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A node that can never run means that an edge was forgotten.")
	w := x.Word()
	for _, edges := range []string{"Start>a", "Start>a " + w + ">a", "Start>a " + w + ">" + w} {
		requireInvalid(x, "a "+w, edges, w, "Check accepted a node that no path from Start reaches.")
	}
	requireInvalid(x, "a b c", "Start>a b>c c>b", "", "b and c lead to each other, but no path from Start reaches either.")
}

func TestExercise4_ReadsARoutersTo(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Before a run there is no state to ask a router about. Its To lists all that it may choose.")
	routed := func(to ...string) error {
		b := drawn("a b c", "Start>a")
		x.Given("nodes  a b c\nedges  Start -> a; a router from a to %s", to)
		b.Connect("a", edge{To: to, Pick: func(string, string) ([]graph.Task, error) {
			x.Error("Check called a router's Pick.")
			return nil, nil
		}})
		return check(x, b)
	}
	require.NoError(x, routed("b", "c"), "Check refused a graph whose router can reach every node.")
	require.ErrorIs(x, routed("b"), graph.ErrInvalid, "Check accepted a node that the router cannot reach.")
	require.ErrorIs(x, routed("b", "c", "z"), graph.ErrInvalid, "Check accepted a router that can lead to no node.")
}
