package graph_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercisetest"
)

func picks(picked ...graph.Task) func(string, string) ([]graph.Task, error) {
	return func(string, string) ([]graph.Task, error) { return picked, nil }
}

func requireFollow(x *exercisetest.T, e edge, state string, want []graph.Task, sentence string) {
	got, err := e.Follow(state, "")
	require.NoError(x, err, "Follow failed on an edge that breaks no rule.")
	require.Equal(x, names(want), names(got), sentence)
}

func TestExercise2_APlainEdgeLeadsToAllOfTo(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("These tasks are the next step. End is not a node: a run is over when it has no task.")
	w := x.Words(3)
	for _, c := range []struct{ to, want []string }{
		{w[:1], w[:1]},
		{w, w},
		{[]string{"b", "a"}, []string{"b", "a"}},
		{[]string{graph.End}, nil},
		{[]string{w[0], graph.End, w[1]}, w[:2]},
		{nil, nil},
	} {
		x.Given("an edge without Pick, to %q", c.to)
		requireFollow(x, edge{To: c.to}, "", tasks(c.want...), "Follow did not return one task for each node, in order.")
	}
}

func TestExercise2_PickChooses(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("To says where an edge can lead, and Pick says where it does. Lesson 11 picks one node many times, each with its own Input.")
	withInput := func(n int) graph.Task {
		return graph.Task{Node: "a", Input: json.RawMessage(strconv.Itoa(n))}
	}
	many := []graph.Task{withInput(10 + x.IntN(9)), {Node: "c"}, withInput(x.IntN(9))}
	for _, c := range []struct{ picked, want []graph.Task }{
		{tasks("b"), tasks("b")},
		{tasks("c", "a"), tasks("c", "a")},
		{nil, nil},
		{tasks(graph.End), nil},
		{tasks("a", graph.End, "b"), tasks("a", "b")},
		{many, many},
	} {
		x.Given("an edge to [a b c] whose Pick returns %s", names(c.picked))
		own := slices.Clone(c.picked)
		requireFollow(x, edge{To: []string{"a", "b", "c"}, Pick: picks(own...)}, "", c.want, "Follow did not return the picked tasks as they are, without End.")
		require.Equal(x, names(c.picked), names(own), "Follow changed the slice that Pick returned, which Pick may return again.")
	}
}

func TestExercise2_PickGetsTheStateAndTheUpdate(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("They are all that it has to decide on. Its error must end the run, not look like a run that finished.")
	w := x.Words(2)
	var seen []string
	_, err := edge{To: []string{"a"}, Pick: func(state, update string) ([]graph.Task, error) {
		seen = append(seen, state, update)
		return tasks("a"), errBroken
	}}.Follow(w[0], w[1])
	x.Solved(err)
	require.Equal(x, w, seen, "Pick was not called once, with Follow's state and update.")
	require.ErrorIs(x, err, errBroken, "Pick failed, but Follow did not return its error.")
}

func TestExercise2_RefusesAPickOutsideTo(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A misspelt name must not end a run in silence, and a run must never take a path that the drawing lacks.")
	for _, picked := range [][]graph.Task{tasks(x.Word()), tasks(""), tasks(graph.Start), tasks("a", "z"), tasks(graph.End, "z")} {
		x.Given("an edge to [a b] whose Pick returns %s", names(picked))
		_, err := edge{To: []string{"a", "b"}, Pick: picks(picked...)}.Follow("", "")
		require.ErrorIs(x, err, graph.ErrUnknownNode, "Follow did not refuse a node that is not in To.")
	}
}

func TestExercise2_ARouterChoosesByTheState(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A router is asked afresh after each step. Its To is what lets a graph be drawn and checked without running it.")
	to := x.Words(2)
	router := graph.Router[string, string](func(state string) string { return state }, to...)
	x.Given("a router to %q, which chooses the node that the state names", to)
	requireFollow(x, router, to[1], tasks(to[1]), "The router did not lead to the chosen node.")
	requireFollow(x, router, to[0], tasks(to[0]), "The router did not choose again for another state.")
	requireFollow(x, router, graph.End, nil, "A router may always choose End, which gets no task.")
	require.Equal(x, to, router.To, "The router's To is not the list that it was given.")
	_, err := router.Follow("elsewhere", "")
	require.ErrorIs(x, err, graph.ErrUnknownNode, `The router chose "elsewhere", and was not refused.`)
}
