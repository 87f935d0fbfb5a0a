package timetravel_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/shared/exercisetest"
)

func (r *rig) edit(id int64, node, word string) (step, error) {
	r.tell("then Edit at %d, as %q, with %q", id, node, word)
	edited, err := timetravel.Edit(r.x.Context(), r.Thread, id, node, word)
	r.x.Solved(err)
	return edited, err
}

func TestExercise4_SavesAChildAndRunsNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("An edit is a step that a person took in a node's place. That node's edges say what comes next.")
	r, word := ran(x)
	edited, err := r.edit(2, "think", "mine")
	require.NoError(x, err, "Edit failed.")
	want := "state [" + word + " look1 mine], next [say]"
	require.Equal(x, want, describe(edited), "Edit returned the wrong step.")
	require.Equal(x, want, r.present(), "Loaded again, the thread is not at the edit.")
	require.EqualValues(x, 5, edited.Checkpoint, "The step that Edit returned does not have its new id.")
	require.EqualValues(x, 2, r.parentOf(5), "The edit has the wrong parent.")
	require.Equal(x, 1, r.runs["say"], "Edit ran a node.")
}

func TestExercise4_PosesAsTheLastNodeByDefault(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Most edits correct what a node has just written, and the run should go on as it would have.")
	for _, c := range []struct {
		id   int64
		node string
	}{{1, graph.Start}, {2, "look"}, {3, "think"}, {4, "say"}, {0, "say"}} {
		if c.id == 0 {
			x.Why("To Edit, 0 means the head. To LastNodeAt, it means before any checkpoint. Ask the log's head for its real id.")
		}
		r, _ := ran(x)
		edited, err := r.edit(c.id, "", "mine")
		require.NoError(x, err, "Edit failed.")
		require.Len(x, edited.Writes, 1, "The edit must be one write.")
		require.Equal(x, c.node, edited.Writes[0].Node, "The edit did not pose as the node that wrote that checkpoint.")
	}
}

func TestExercise4_SeedsANewThread(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This is how you import a conversation, or start a test in the middle of a graph.")
	for _, c := range []struct{ node, next string }{{"", "look"}, {"think", "say"}} {
		r, word := newRig(x), x.Word()
		_, err := r.edit(0, c.node, word)
		require.NoError(x, err, "Edit refused a new thread.")
		require.Equal(x, "state ["+word+"], next ["+c.next+"]", r.present(), "The thread is not as the edit should leave it.")
	}
}

func TestExercise4_KeepsFinishedTasksAtTheHead(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A task that finished beside a failed one did real work. Standing in for the failed one must not lose it.")
	r, word := newRig(x, func(b *builder) {
		b.AddNode("wobble", func(context.Context, string) (string, error) { return "", errDisk })
		b.AddEdge(graph.Start, "wobble")
	}), x.Word()
	require.ErrorIs(x, r.turn(word), errDisk, "The first run should fail in wobble, after look has finished.")
	_, err := r.edit(0, "wobble", "mine")
	require.NoError(x, err, "Edit failed.")
	require.Equal(x, "state ["+word+" look1 mine], next []", r.present(), "The edit did not keep look's write.")
}

func TestExercise4_KeepsTheMemo(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The Memo holds who has arrived at a join. Without it, the join would wait for ever.")
	r, word := newRig(x), x.Word()
	edited, err := r.edit(r.grow(0, word), "think", "mine")
	require.NoError(x, err, "Edit failed.")
	require.Equal(x, string(memo(word)), string(edited.Memo), "The edit has lost the Memo.")
}

func TestExercise4_NeedsANodeAfterAParallelStep(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Two nodes have different edges, so a guess could send the run the wrong way.")
	r := newRig(x, func(b *builder) { b.AddEdge(graph.Start, "say") })
	require.NoError(x, r.turn(x.Word()), "The first run failed.")
	_, err := r.edit(2, "", "mine")
	require.ErrorIs(x, err, timetravel.ErrAmbiguous, "Both look and say wrote checkpoint 2, and Edit did not say so.")
	_, err = r.edit(2, "look", "mine")
	require.NoError(x, err, "The edit names its node, so nothing is ambiguous.")
}

func TestExercise4_ABadEditChangesNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A saved update that the reducer refuses would stop the thread from ever loading again.")
	for _, c := range []struct {
		id         int64
		node, word string
		want       error
	}{
		{9, "look", "mine", checkpoint.ErrNoCheckpoint},
		{2, "dream", "mine", graph.ErrUnknownNode},
		{2, "look", "bad", errRefused},
		{2, "look", "mine", errDisk},
	} {
		r, _ := ran(x)
		r.disk.noWrites = c.want == errDisk //nolint:errorlint // the table's own value
		_, err := r.edit(c.id, c.node, c.word)
		require.ErrorIs(x, err, c.want, "Edit did not fail as it should.")
		require.Len(x, r.records(), 4, "Edit failed, but wrote to the thread.")
	}
}
