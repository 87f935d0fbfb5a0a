package timetravel_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/shared/exercisetest"
)

func (r *rig) history() []timetravel.Entry[string, string] {
	history, err := timetravel.History(r.x.Context(), r.Thread)
	require.NoError(r.x, err, "History failed on a sound thread.")
	return history
}

func TestExercise1_ListsEveryStepOfARun(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("To find where a run went wrong, you need the state as it was after each step.")
	r, _ := ran(x)
	var got []string
	for _, entry := range r.history() {
		got = append(got, fmt.Sprintf("checkpoint %d  %s", entry.Checkpoint, describe(entry.Step)))
	}
	require.Equal(x, r.story, got, "The history is not the run's steps, oldest first.")
}

func TestExercise1_ANewThreadHasNoHistory(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A thread that nobody has used is empty, not broken.")
	require.Empty(x, newRig(x).history(), "History made up an entry.")
}

func TestExercise1_BuildsEachStateOnItsOwnParent(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("After a fork, the checkpoint before one in the log is on another branch. Its writes never happened on this one.")
	r, w := newRig(x), x.Words(6)
	root := r.grow(0, w[0])
	left := r.grow(root, w[1], w[2])
	r.note()
	right := r.grow(root)
	r.grow(left, w[3])
	r.grow(right, w[4], w[5])
	history := r.history()
	require.Len(x, history, len(r.states), "History must have one entry for each checkpoint, on every branch.")
	for _, entry := range history {
		require.Equal(x, r.states[entry.Checkpoint], entry.State, "Checkpoint %d has the wrong state.", entry.Checkpoint)
	}
}

func TestExercise1_SaysWhatEachStepDid(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The tree is drawn from each entry's parent, and labelled with its writes.")
	r, w := newRig(x), x.Words(3)
	root := r.grow(0, w[0])
	r.grow(root)
	r.grow(root, w[1], w[2])
	history := r.history()
	require.Len(x, history, 3, "History must have one entry for each checkpoint.")
	last := history[2]
	require.Equal(x, root, last.Parent, "The last entry has the wrong Parent.")
	require.Equal(x, []write{{Node: "look", Update: w[1]}, {Node: "look", Update: w[2]}}, last.Writes, "The last entry has the wrong Writes.")
	require.Equal(x, string(memo(w[1], w[2])), string(last.Memo), "The last entry has the wrong Memo.")
	require.True(x, last.Time.Equal(r.records()[0].Time), "The last entry does not have its checkpoint's Time.")
}

func TestExercise1_ReducesEachWriteOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Folding from the start for every entry takes 50 million reductions on a thread of 10,000 checkpoints.")
	r, length := newRig(x), 12+x.IntN(6)
	var id int64
	for range length {
		id = r.grow(id, x.Word())
	}
	r.reduced = 0
	require.Len(x, r.history(), length, "History must have one entry for each checkpoint.")
	require.LessOrEqual(x, r.reduced, length, "History called the reducer more often than there are writes.")
}

func TestExercise1_ReportsFailures(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A history with a hole in it would show states that never were.")
	r, _ := ran(x)
	r.refuse = "think1"
	_, err := timetravel.History(x.Context(), r.Thread)
	x.Solved(err)
	require.ErrorIs(x, err, errRefused, "The reducer refused think1, and History did not return its error.")

	r.disk.noReads = true
	_, err = timetravel.History(x.Context(), r.Thread)
	require.ErrorIs(x, err, errDisk, "The store could not be read, and History did not return its error.")
}
