package parallel_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/shared/exercisetest"
)

func each(state log) []string { return state }

func TestExercise3_SendsOneTaskForEachInput(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("How many tasks there are is known only when the run gets here. Two equal inputs are still two jobs.")
	city, name := x.Cities(3), x.Word()
	edge := parallel.FanOut[log, log](name, each)
	for _, inputs := range []log{city, {city[1], city[1], city[0]}, {city[2]}, nil} {
		x.Given("node    %s\ninputs  %q", name, inputs)
		tasks, err := edge.Follow(inputs, nil)
		require.NoError(x, err, "Following the edge failed. Does its To name the node?")
		var want, got []string
		for _, input := range inputs {
			want = append(want, fmt.Sprintf("%s %q", name, input))
		}
		for _, task := range tasks {
			got = append(got, task.Node+" "+string(task.Input))
		}
		require.Equal(x, strings.Join(want, "\n"), strings.Join(got, "\n"), "The edge leads to other tasks.")
	}
	require.Equal(x, []string{name}, edge.To, "To must name the node, so that Compile can check it.")
}

func TestExercise3_FailsOnAnInputThatCannotBeSent(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("If that input were left out, the run would end well with a part of its work missing.")
	x.Given("inputs  1, NaN, 3 (JSON has no NaN)")
	_, err := parallel.FanOut[log, log]("measure", func(log) []float64 { return []float64{1, math.NaN(), 3} }).Follow(nil, nil)
	require.ErrorAs(x, err, new(*json.UnsupportedValueError), "The edge did not pass on the error of Send.")
}

func TestExercise3_EachWorkerGetsItsOwnInput(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("All tasks of a step read the same state. The input is all that tells them apart.")
	city := x.Cities(2)
	x.Given("state  %q\nStart fans out to forecast, once for each city", city)
	b := logging()
	b.AddNode("forecast", parallel.Worker(func(ctx context.Context, state log, input string) (log, error) {
		require.Len(x, graph.Running(ctx), 1, "The work did not get its task's context.")
		return log{fmt.Sprintf("%s, one of %d", input, len(state))}, nil
	}))
	edge := parallel.FanOut[log, log]("forecast", each)
	_, err := edge.Follow(nil, nil)
	x.Solved(err)
	b.Connect(graph.Start, edge)
	got, err := compile(x, b).Start(city).Final(x.Context())
	require.NoError(x, err, "The run failed.")
	require.Equal(x, log{city[0], city[1], city[0] + ", one of 2", city[1] + ", one of 2"}, got, "The run ended in another state.")
}

func TestExercise3_AWorkerFailsWithItsInputOrItsWork(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Work on a zero value would forecast for a city with no name, and nobody would know why.")
	calls, offline := 0, errors.New("station offline")
	b := logging()
	b.AddNode("forecast", parallel.Worker(func(context.Context, log, string) (log, error) { calls++; return nil, offline }))
	b.AddEdge(graph.Start, "forecast")
	run := func(input json.RawMessage) error {
		x.Given("the work takes a string, and fails\nthe task's input is %#q", string(input))
		_, err := compile(x, b).RunTask(x.Context(), nil, graph.Task{Node: "forecast", Input: input})
		return err
	}
	require.ErrorIs(x, run(nil), parallel.ErrNoInput, "The task has no input, and the node did not say so.")
	require.ErrorAs(x, run([]byte("42")), new(*json.UnmarshalTypeError), "The input is a number, and the node did not say so.")
	require.Zero(x, calls, "The work ran without its input.")
	require.ErrorIs(x, run([]byte(`"Oslo"`)), offline, "The node lost the work's error.")
}
