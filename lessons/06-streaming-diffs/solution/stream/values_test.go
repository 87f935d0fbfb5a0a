package stream_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/exercisetest"
)

func valueIsSent(x *exercisetest.T, want, first bool, sentence string, writes ...write) {
	s := step{Writes: writes, State: x.Word() + " " + x.Word(), Checkpoint: int64(1 + x.IntN(50))}
	x.Given("first is %t\n%s", first, showStep(s))
	got, sent := stream.ValueOf(s, first)
	require.Equal(x, want, sent, sentence)
	if sent {
		require.Equal(x, show(event{Mode: stream.Values, State: s.State, Checkpoint: s.Checkpoint}), show(got), "ValueOf made the wrong event.")
	}
}

func TestExercise2_SendsAStateThatChanged(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reader of values keeps no state of its own. It knows only what the last value said.")
	const sentence = "ValueOf must say to send a step that changed the state."
	full, empty := write{Node: "a", Update: word(x.Word())}, write{Node: "b"}
	valueIsSent(x, true, false, sentence, full)
	valueIsSent(x, true, false, sentence, full, empty)
	valueIsSent(x, true, false, sentence, empty, full)
	valueIsSent(x, true, false, sentence, write{Node: "a", Update: word(x.Word()), Restored: true}, empty)
}

func TestExercise2_SkipsAStepThatChangedNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A value is the whole state. To send the same one again costs a lot and tells the reader nothing.")
	const sentence = "ValueOf must not say to send a later step with no update that changes anything."
	valueIsSent(x, false, false, sentence, write{Node: "a"}, write{Node: "b"})
	valueIsSent(x, false, false, sentence)
}

func TestExercise2_AlwaysSendsTheFirstStep(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A resumed run starts at a step with no writes, and its reader still needs to know the state.")
	const sentence = "ValueOf must say to send the first step of a run."
	valueIsSent(x, true, true, sentence)
	valueIsSent(x, true, true, sentence, write{Node: graph.Start})
	valueIsSent(x, true, true, sentence, write{Node: graph.Start, Update: word(x.Word())})
}

func TestExercise2_RebuildTreatsEachMode(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("An update is a diff, and a value is the whole. To mix them up loses words or repeats them.")
	w := x.Words(3)
	for _, c := range []struct {
		event event
		want  string
	}{
		{event{Mode: stream.Updates, Node: "a", Update: word(w[1])}, w[0] + " " + w[1]},
		{event{Mode: stream.Values, State: w[2]}, w[2]},
		{event{Mode: stream.Values}, ""},
		{event{Mode: stream.Tokens, Node: "a", Text: w[1]}, w[0]},
		{event{Mode: stream.Progress, Node: "a", Text: w[1]}, w[0]},
		{event{Mode: stream.Nested, Node: "a"}, w[0]},
	} {
		x.Given("state  %q, a sentence to which the reducer adds a word\nevent  %s", w[0], show(c.event))
		reduced := false
		got, err := stream.Rebuild(func(s string, u word) (string, error) { reduced = true; return addWord(s, u) }, w[0], c.event)
		require.NoError(x, err, "Rebuild failed.")
		require.Equal(x, c.want, got, "Rebuild returned the wrong state.")
		require.Equal(x, c.event.Mode == stream.Updates, reduced, "Updates go through the reducer, and nothing else does.")
	}
}

func TestExercise2_RebuildFailsIfTheReducerDoes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Given("the reducer refuses the update")
	x.Why("The reader's copy no longer matches the run's, and the reader must know.")
	refused := errors.New("refused")
	_, err := stream.Rebuild(func(string, word) (string, error) { return "", refused }, "", event{Mode: stream.Updates})
	require.ErrorIs(x, err, refused, "Rebuild lost the reducer's error.")
}

func TestExercise2_DiffsAddUpToEachValue(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This is the promise of a stream: the first value plus the updates is the state, at every step.")
	w := x.Words(3)
	events, err := collect(stream.Events(t.Context(), chain(x, says(w[1]), says(""), says(w[2])).Start(word(w[0])), stream.Updates|stream.Values))
	require.NoError(x, err, "The run failed.")
	x.Given("%s", show(events...))
	require.Len(x, events, 6, "Three nodes, one of which changes nothing, must give three updates and three values.")
	var state string
	for i, e := range events {
		if i > 0 && e.Mode == stream.Values {
			require.Equal(x, e.State, state, "The state that Rebuild made from the diffs is not the run's.")
			continue
		}
		state, err = stream.Rebuild(addWord, state, e)
		require.NoError(x, err, "Rebuild failed.")
	}
}
