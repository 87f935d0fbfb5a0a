package subgraph_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/subgraph"
	"example.com/agent-workbook/shared/exercisetest"
)

type (
	child  = subgraph.Child[string, string]
	result = subgraph.Result[string, string]
)

// scripted is a run of these steps. The last comes with err.
func scripted[S, U any](err error, steps ...graph.Step[S, U]) graph.Run[S, U] {
	return func(context.Context) iter.Seq2[graph.Step[S, U], error] {
		return func(yield func(graph.Step[S, U], error) bool) {
			for _, s := range steps[:len(steps)-1] {
				if !yield(s, nil) {
					return
				}
			}
			yield(steps[len(steps)-1], err)
		}
	}
}

// nested runs n as the node a of a parent, and returns what a reader hears of it.
func nested(x *exercisetest.T, n node) (heard []string, err error) {
	for event, err := range stream.Events(x.Context(), chain(x, n).Start(""), stream.Nested) {
		if x.Solved(err); err != nil {
			return heard, err
		}
		heard = append(heard, fmt.Sprintf("%s/%s %s", event.Path[0].Node, event.Node, event.Data))
	}
	return heard, nil
}

// handedUp requires that err wraps errOffline, and explains one that only looks as if it did.
func handedUp(x *exercisetest.T, err error, sentence string) {
	x.Helper()
	if err != nil && !errors.Is(err, errOffline) && strings.Contains(err.Error(), errOffline.Error()) {
		x.Mismatch("the child's error, or one that wraps it with %w", "a new error with the same text: "+err.Error(),
			"The child's error was flattened to its text, so errors.Is cannot find it.")
	}
	require.ErrorIs(x, err, errOffline, sentence)
}

func TestExercise1_CollectsTheStateAndTheUpdates(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The input came from the parent. Handed back as an update, it would be there twice.")
	w := x.Words(3)
	x.Given("the child starts on %q, and its nodes return %q and %q", w[0], w[1], w[2])
	got, err := subgraph.Collect(x.Context(), child{Run: chain(x, says(w[1]), says(w[2])).Start(w[0])})
	require.NoError(x, err, "Collect failed.")
	require.Equal(x, strings.Join(w, " "), got.State, "This is not the child's last state.")
	require.Equal(x, w[1:], got.Updates, "These are not the updates of the child's nodes.")
}

func TestExercise1_CountsWorkFromBeforeAPause(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The parent hears from its child once, at the end. Work from before a pause reaches it then or never.")
	w := x.Words(4)
	x.Given("Earlier holds the input %q and %q\nthe run's one new step has %q, which is Restored, and %q", w[0], w[1], w[2], w[3])
	got, err := subgraph.Collect(x.Context(), child{
		Earlier: []write{{Node: graph.Start, Update: w[0]}, {Node: "a", Update: w[1]}},
		Run:     scripted(nil, step{}, step{Writes: []write{{Node: "b", Update: w[2], Restored: true}, {Node: "c", Update: w[3]}}}),
	})
	require.NoError(x, err, "Collect failed.")
	require.Equal(x, w[1:], got.Updates, "These are not all the updates of the child's nodes, in order.")

	x.Given("the child had finished, so its run is one step with the state %q and no writes", w[0])
	got, err = subgraph.Collect(x.Context(), child{Run: scripted(nil, step{State: w[0]})})
	require.NoError(x, err, "Collect failed.")
	require.Equal(x, w[0], got.State, "This is not the child's last state.")
}

func TestExercise1_ForwardsEveryStep(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("To the parent the child is one long step. Without its events, a user stares at a blank page.")
	w := x.Words(2)
	x.Given("in the parent's node a, the child's node one returns %q\nthen two returns %q, while a sibling fails", w[0], w[1])
	run := scripted(errOffline, step{Writes: []write{{Node: "one", Update: w[0]}}}, step{Writes: []write{{Node: "two", Update: w[1]}}})
	heard, err := nested(x, func(ctx context.Context, _ string) (string, error) {
		_, err := subgraph.Collect(ctx, child{Run: run})
		return "", err
	})
	require.Equal(x, []string{fmt.Sprintf("a/one %q", w[0]), fmt.Sprintf("a/two %q", w[1])}, heard, "The reader did not get each update once.")
	x.Why("A pause is an error too, and only errors.Is can find it. Return the error itself, or wrap it with %w.")
	handedUp(x, err, "Collect did not return the child's error.")
}

func TestExercise1_FailsIfForwardDoes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("An event that is dropped in silence leaves the reader with a wrong picture.")
	x.Given("the child's update is a channel, which Forward cannot turn into JSON")
	run := scripted(nil, graph.Step[int, chan int]{Writes: []graph.Write[chan int]{{Node: "one"}}})
	_, err := nested(x, func(ctx context.Context, _ string) (string, error) {
		_, err := subgraph.Collect(ctx, subgraph.Child[int, chan int]{Run: run})
		return "", err
	})
	require.Error(x, err, "Collect ignored Forward's error.")
}

func TestExercise1_NodeTranslatesBothWays(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The child has a state of its own type. It sees what in gives it, and the parent sees what out returns.")
	b := graph.New(func(sum, n int) (int, error) { return sum + n, nil })
	b.AddNode("again", func(_ context.Context, sum int) (int, error) { return sum, nil })
	b.AddEdge(graph.Start, "again")
	double, err := b.Compile()
	require.NoError(x, err, "The test's graph did not compile.")
	word := x.Word()
	x.Given("the parent's state is %q; in counts its letters, the child doubles that, and out prints it", word)
	n := subgraph.Node("double", double, func(s string) int { return len(s) }, func(r subgraph.Result[int, int]) string { return fmt.Sprint(r.State) })
	got, err := chain(x, n).Start(word).Final(x.Context())
	require.NoError(x, err, "The node failed.")
	require.Equal(x, fmt.Sprint(word, " ", 2*len(word)), got, "The parent ended with the wrong state.")
}

func TestExercise1_NodeFailsWithItsChild(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A pause is an error too. If the node swallows or flattens it, the parent carries on and nobody is asked.")
	failing := chain(x, func(context.Context, string) (string, error) { return "", errOffline })
	_, err := nested(x, subgraph.Node("child", failing, same, func(result) string { return "fine" }))
	handedUp(x, err, "The node did not fail with the child's error.")
}

func TestExercise1_NodeGoesThroughCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Call is what saves a child's work and limits how deep graphs nest.")
	x.Given("%d graphs, each inside the last", subgraph.MaxDepth+2)
	n := says("bottom")
	for range subgraph.MaxDepth + 1 {
		n = subgraph.Node("child", chain(x, n), same, func(r result) string { return r.State })
	}
	_, err := nested(x, n)
	require.ErrorIs(x, err, subgraph.ErrTooDeep, "The nesting met no limit, so Node does not use Call.")
}
