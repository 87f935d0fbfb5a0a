package stream_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/exercisetest"
)

// updatesAre makes a step of writes, and expects events for those in want.
func updatesAre(x *exercisetest.T, writes, want []write, sentence string) {
	s := step{Writes: writes, State: "so far", Checkpoint: int64(2 + x.IntN(50))}
	x.Given("%s", showStep(s))
	var wanted []event
	for _, w := range want {
		wanted = append(wanted, event{Mode: stream.Updates, Node: w.Node, Update: w.Update, Checkpoint: s.Checkpoint})
	}
	require.Equal(x, show(wanted...), show(stream.UpdatesOf(s)...), sentence)
}

func TestExercise1_OneEventForEachWrite(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reader applies updates in the order that it gets them, and must end with the state that the run has.")
	w := x.Words(3)
	writes := []write{{Node: "model", Update: word(w[0])}, {Task: 1, Node: "tools", Update: word(w[1])}, {Task: 2, Node: "tools", Update: word(w[2])}}
	updatesAre(x, writes[:1], writes[:1], "UpdatesOf did not report the write.")
	updatesAre(x, writes, writes, "UpdatesOf did not report each write, in order.")
	updatesAre(x, nil, nil, "A step with no writes has no updates.")
}

func TestExercise1_ANodeThatChangedNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Updates also tell the reader which nodes have run.")
	writes := []write{{Node: x.Word()}}
	updatesAre(x, writes, writes, "An empty update must be reported too.")
}

func TestExercise1_TheInputIsNotNews(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The reader sent the input. A page that got it back would show the user's message twice.")
	writes := []write{{Node: graph.Start, Update: word(x.Word())}, {Node: "model", Update: word(x.Word())}}
	updatesAre(x, writes[:1], nil, "A write from graph.Start was reported.")
	updatesAre(x, writes, writes[1:], "Only the write from graph.Start may be left out.")
}

func TestExercise1_ARestoredWriteIsNotNews(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("That task finished in an earlier run, whose reader was told then.")
	w := x.Words(2)
	writes := []write{{Node: "a", Update: word(w[0]), Restored: true}, {Task: 1, Node: "b", Update: word(w[1])}}
	updatesAre(x, writes, writes[1:], "Only the write that is not Restored must be reported.")
}

func TestExercise1_StreamsARun(t *testing.T) {
	x := exercisetest.Begin(t)
	w := x.Words(3)
	x.Given("input %q; then a writes %q and b writes %q", w[0], w[1], w[2])
	x.Why("An update holds what one node changed, and never the state.")
	got, err := collect(stream.Events(t.Context(), chain(x, says(w[1]), says(w[2])).Start(word(w[0])), stream.Updates))
	require.NoError(x, err, "The run failed.")
	require.Equal(x, fmt.Sprintf("update %q from a\nupdate %q from b", w[1], w[2]), show(got...), "The run's events are wrong.")
}
