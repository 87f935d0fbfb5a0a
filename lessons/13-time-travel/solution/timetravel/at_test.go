package timetravel_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/shared/exercisetest"
)

func (r *rig) line(id int64) []int64 {
	line, err := timetravel.Line(r.x.Context(), r.Thread, id)
	require.NoError(r.x, err, "Line failed for checkpoint %d.", id)
	var ids []int64
	for _, saved := range line {
		ids = append(ids, saved.ID)
	}
	return ids
}

func TestExercise2_LineEndsAtTheCheckpoint(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A checkpoint's state comes from what happened up to it, and from nothing later.")
	r, _ := ran(x)
	all := []int64{1, 2, 3, 4}
	for _, id := range all {
		require.Equal(x, all[:id], r.line(id), "The line to checkpoint %d has the wrong ids.", id)
	}
}

func TestExercise2_LineKeepsToItsBranch(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A line must hold no other branch. If you build lines with append, two children of one parent can share an array.")
	r := newRig(x)
	lines := map[int64][]int64{}
	var ids []int64
	var trunk int64
	for range 7 { // every checkpoint of the trunk gets two children
		parent := trunk
		trunk = r.grow(parent, x.Word())
		for _, id := range []int64{trunk, r.grow(parent, x.Word())} {
			ids, lines[id] = append(ids, id), slices.Concat(lines[parent], []int64{id})
		}
	}
	for _, id := range ids {
		require.Equal(x, lines[id], r.line(id), "The line to checkpoint %d has the wrong ids.", id)
	}
}

func TestExercise2_AtIsReadyToCarryOn(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A run needs more than the state: Next says what to do, and Memo holds any half-filled join.")
	r, w := newRig(x), x.Words(4)
	root := r.grow(0, w[0])
	r.grow(root, w[1])
	id := r.grow(root, w[2])
	r.grow(id, w[3])
	at, err := timetravel.At(x.Context(), r.Thread, id)
	require.NoError(x, err, "At failed for checkpoint %d.", id)
	require.Equal(x, "state ["+w[0]+" "+w[2]+"], next [think]", describe(at), "This is not the step that checkpoint %d saved.", id)
	require.Equal(x, id, at.Checkpoint, "The step has the wrong Checkpoint.")
	require.Equal(x, string(memo(w[2])), string(at.Memo), "The step has the wrong Memo.")
	x.Why("A step's Writes are shown as if they had just happened, and saved again if the step is.")
	require.Empty(x, at.Writes, "The step still has its Writes.")
}

func TestExercise2_RefusesAnUnknownCheckpoint(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("People type these ids. A wrong one must not pass for the nearest checkpoint, or for an empty thread.")
	r := newRig(x)
	first := r.grow(0, x.Word())
	note := r.note()
	last := r.grow(first, x.Word())
	for _, id := range []int64{last + 1, note, 0, -1} {
		_, err := timetravel.Line(x.Context(), r.Thread, id)
		x.Solved(err)
		require.ErrorIs(x, err, checkpoint.ErrNoCheckpoint, "Line did not fail with Unknown for the id %d.", id)
		_, err = timetravel.At(x.Context(), r.Thread, id)
		x.Solved(err)
		require.ErrorIs(x, err, checkpoint.ErrNoCheckpoint, "At did not fail with Unknown for the id %d.", id)
	}
}

func TestExercise2_ReportsFailures(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A run that starts from a half-built state goes wrong far from the cause.")
	r, _ := ran(x)
	r.refuse = "look1"
	_, err := timetravel.At(x.Context(), r.Thread, 3)
	x.Solved(err)
	require.ErrorIs(x, err, errRefused, "The reducer refused look1, and At did not return its error.")

	r.disk.noReads = true
	_, err = timetravel.Line(x.Context(), r.Thread, 3)
	require.ErrorIs(x, err, errDisk, "The store could not be read, and Line did not return its error.")
}
