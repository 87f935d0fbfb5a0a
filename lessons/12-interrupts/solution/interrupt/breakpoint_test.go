package interrupt_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/exercisetest"
)

const diamondDrawn = "Start -> a -> b and c -> d"

// diamond returns a new thread of that graph. Its nodes note in ran that they ran.
func diamond(x *exercisetest.T, ran *string) thread {
	b := newBuilder()
	for _, name := range []string{"a", "b", "c", "d"} {
		b.AddNode(name, func(context.Context, log) (log, error) { *ran += name; return log{name}, nil })
	}
	b.AddEdge(graph.Start, "a")
	b.AddEdge("a", "b", "c")
	b.AddEdge("b", "d")
	b.AddEdge("c", "d")
	return threadOf(x, b)
}

// yields describes what run yields, one line for each step.
func yields(x *exercisetest.T, run graph.Run[log, log]) []string {
	var lines []string
	for step, err := range run(x.Context()) {
		x.Solved(err)
		line := fmt.Sprintf("state %v, %d writes, %d next", step.State, len(step.Writes), len(step.Next))
		if interrupt.Paused(err) {
			line += ", paused"
		} else if err != nil {
			line += ", " + err.Error()
		}
		lines = append(lines, line)
	}
	return lines
}

func TestExercise5_PausesBeforeAndAfterTheNamedNodes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A pause repeats its step so that the caller has the state. It leaves out the writes, or a stream would report them twice.")
	const (
		input = "state [], 1 writes, 1 next\n"
		a     = input + "state [a], 1 writes, 2 next\n"
		bc    = a + "state [a b c], 2 writes, 1 next\n"
		d     = bc + "state [a b c d], 1 writes, 0 next"
	)
	for _, c := range []struct {
		before, after []string
		want, ran     string
	}{
		{nil, nil, d, "abcd"},
		{[]string{"d"}, nil, bc + "state [a b c], 0 writes, 1 next, paused", "abc"},
		{[]string{"d", "c"}, nil, a + "state [a], 0 writes, 2 next, paused", "a"},
		{[]string{"a"}, nil, input + "state [], 0 writes, 1 next, paused", ""},
		{nil, []string{"a"}, a + "state [a], 0 writes, 2 next, paused", "a"},
		{nil, []string{"d", "c"}, bc + "state [a b c], 0 writes, 1 next, paused", "abc"},
		{nil, []string{"d"}, d, "abcd"},
	} {
		x.Given("%s\nbefore  %v\nafter   %v", diamondDrawn, c.before, c.after)
		var ran string
		got := yields(x, interrupt.Break(diamond(x, &ran).Start(nil), c.before, c.after))
		require.Equal(x, c.want, strings.Join(got, "\n"), "Break yielded other steps.")
		require.Equal(x, c.ran, ran, "The wrong nodes have run.")
	}
}

func TestExercise5_AResumedRunGetsPastItsBreakpoint(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A resumed run begins at the very step at which the last one paused.")
	x.Given("%s\nbefore  [b d]\nstarted, then resumed twice", diamondDrawn)
	var ran string
	saved := diamond(x, &ran)
	for i, run := range []graph.Run[log, log]{saved.Start(nil), saved.Resume(), saved.Resume()} {
		_, err := interrupt.Break(run, []string{"b", "d"}, nil).Final(x.Context())
		x.Solved(err)
		require.Equal(x, []string{"a", "abc", "abcd"}[i], ran, "After run %d, the wrong nodes have run.", i+1)
	}
}

func TestExercise5_AFailureIsNoPause(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A failed step can have writes too. Its error ends the run, and nothing may follow it.")
	x.Given("a step fails, with a write from a and with b next\nbefore  [b]\nafter   [a]")
	failing := func(context.Context) iter.Seq2[graph.Step[log, log], error] {
		return func(yield func(graph.Step[log, log], error) bool) {
			yield(graph.Step[log, log]{Writes: []graph.Write[log]{{Node: "a"}}, Next: []graph.Task{{Node: "b"}}}, errors.New("station offline"))
		}
	}
	got := yields(x, interrupt.Break(failing, []string{"b"}, []string{"a"}))
	require.Equal(x, "state [], 1 writes, 1 next, station offline", strings.Join(got, "\n"), "Break yielded other steps.")
}

func TestExercise5_StopsWithItsCaller(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Go panics if an iterator yields again after its loop has ended. And a run must hear when its context does.")
	for _, before := range [][]string{nil, {"a"}} {
		x.Given("%s\nbefore  %v\nthe caller stops after the first step", diamondDrawn, before)
		var ran string
		steps := 0
		interrupt.Break(diamond(x, &ran).Start(nil), before, nil)(x.Context())(func(_ graph.Step[log, log], err error) bool {
			x.Solved(err)
			steps++
			return false
		})
		require.Equal(x, 1, steps, "Break went on after yield had returned false.")
		require.Empty(x, ran, "Nodes ran after the caller had stopped.")
	}
	x.Given("the context has ended")
	ctx, cancel := context.WithCancel(x.Context())
	cancel()
	_, err := interrupt.Break(diamond(x, new(string)).Start(nil), nil, nil).Final(ctx)
	require.ErrorIs(x, err, context.Canceled, "The run did not get the caller's context.")
}
