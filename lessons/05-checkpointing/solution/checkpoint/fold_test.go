package checkpoint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/shared/exercisetest"
)

func wrote(words ...string) saved {
	var c saved
	for _, word := range words {
		c.Writes = append(c.Writes, graph.Write[string]{Node: "a", Update: word})
	}
	return c
}

func withSnapshot(c saved, state string) saved {
	c.Snapshot = &state
	return c
}

func fold(x *exercisetest.T, line ...saved) (string, error) {
	rows := []string{"a state is a sentence, and the reducer adds a word to it", ""}
	for i, c := range line {
		line[i].ID, line[i].Parent = int64(i+1), int64(i)
		var words []string
		for _, write := range c.Writes {
			words = append(words, write.Update)
		}
		row := fmt.Sprintf("checkpoint %d  writes %q", i+1, words)
		if c.Snapshot != nil {
			row += fmt.Sprintf("  snapshot %q", *c.Snapshot)
		}
		rows = append(rows, row)
	}
	x.Given("%s", strings.Join(rows, "\n"))
	state, err := checkpoint.Fold(newWorld(x, "a").Graph, line)
	x.Solved(err)
	return state, err
}

func foldsTo(x *exercisetest.T, want, sentence string, line ...saved) {
	got, err := fold(x, line...)
	require.NoError(x, err, "Fold failed.")
	require.Equal(x, want, got, sentence)
}

func TestExercise2_FoldsEveryWriteInOrder(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The log holds what changed. The state exists only as the sum of those changes.")
	w := x.Words(4)
	foldsTo(x, w[0]+" "+w[1], "Fold did not reduce the writes in order.", wrote(w[0]), wrote(w[1]))
	foldsTo(x, strings.Join(w, " "), "A checkpoint may have any number of writes.", wrote(w[0], w[1]), wrote(), wrote(w[2], w[3]))
	foldsTo(x, "", "With no checkpoints the state must be the zero state.")
}

func TestExercise2_StartsFromASnapshot(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A snapshot is the state after its own checkpoint. Those writes, and all before them, are in it already.")
	w := x.Words(4)
	const sentence = "Fold did not start from the snapshot and add only the writes after it."
	foldsTo(x, "SO FAR "+w[2], sentence, wrote(w[0]), withSnapshot(wrote(w[1]), "SO FAR"), wrote(w[2]))
	foldsTo(x, "SO FAR "+w[1], sentence, withSnapshot(wrote(w[0]), "SO FAR"), wrote(w[1]))
	foldsTo(x, "SO FAR", sentence, wrote(w[0]), withSnapshot(wrote(w[1]), "SO FAR"))
	foldsTo(x, w[2], "A snapshot of an empty state is still a snapshot.", wrote(w[0]), withSnapshot(wrote(w[1]), ""), wrote(w[2]))
}

func TestExercise2_StartsFromTheNewestSnapshot(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A snapshot saves time only if the writes before it are never reduced.")
	w := x.Words(4)
	got, err := fold(x, withSnapshot(wrote(w[0]), "OLD"), wrote("BAD"), withSnapshot(wrote(w[1]), "NEW"), wrote(w[2]), wrote(w[3]))
	require.NoError(x, err, "Fold reduced a write from before the newest snapshot: this reducer refuses BAD.")
	require.Equal(x, "NEW "+w[2]+" "+w[3], got, "Fold did not start from the newest snapshot.")
}

func TestExercise2_FailsIfTheReducerDoes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A state with a write missing is a conversation that never happened.")
	_, err := fold(x, wrote(x.Word()), wrote("BAD", x.Word()), wrote(x.Word()))
	require.ErrorIs(x, err, errBadWord, "Fold did not return the reducer's error for BAD.")
}
