package timetravel_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise3_ReplayRunsTheLaterNodesAgain(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A replay keeps what came before the checkpoint, and does the rest afresh on a branch of its own.")
	r, word := ran(x)
	old := r.records()
	r.tell("then Replay from 2")
	steps, err := r.steps(timetravel.Replay(r.Thread, 2))
	require.NoError(x, err, "The replay failed.")
	want := "state [" + word + " look1 think2 say2], next []"
	require.Equal(x, want, describe(steps[len(steps)-1]), "The replay ended in the wrong place.")
	require.Equal(x, want, r.present(), "Loaded again, the thread is not on the new branch.")
	all := r.records()
	require.Equal(x, old, all[len(all)-len(old):], "The old branch has changed.")
}

func TestExercise3_ReplaySavesANewCheckpointFirst(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("If the next node pauses or fails, this checkpoint is the only sign that the thread went back.")
	r, w := newRig(x), x.Words(2)
	id := r.grow(0, w[0])
	newest := r.grow(id, w[1])
	r.tell("then Replay from %d, stopped after its first step", id)
	var first step
	for s, err := range timetravel.Replay(r.Thread, id)(x.Context()) {
		require.NoError(x, err, "The replay failed.")
		first = s
		break
	}
	require.Equal(x, fmt.Sprint("checkpoint ", newest+1), fmt.Sprint("checkpoint ", first.Checkpoint),
		"The first step is not a new checkpoint. The loop saves only a step whose Checkpoint is 0.")
	require.Equal(x, fmt.Sprint("a child of ", id), fmt.Sprint("a child of ", r.parentOf(first.Checkpoint)),
		"The new checkpoint has the wrong parent. log.Branch must get the old step while it still has its id.")
	require.Equal(x, "state ["+w[0]+"], next [think]", r.present(), "The thread has not gone back.")
	require.Equal(x, string(memo(w[0])), string(first.Memo), "The new checkpoint has lost the Memo.")
	require.Empty(x, first.Writes, "The new checkpoint has Writes.")
}

func TestExercise3_ReplayAsksAgain(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Someone who approved one alert has not approved a second. Only a resume may use an answer.")
	r := newRig(x, func(b *builder) {
		b.Nodes["think"] = func(ctx context.Context, _ string) (string, error) { return interrupt.Ask[string](ctx, "ok", "Go on?") }
	})
	require.True(x, interrupt.Paused(r.turn(x.Word())), "The first run did not pause.")
	old, err := interrupt.Pending(x.Context(), r.Thread)
	require.NoError(x, err, "Pending failed.")
	require.Len(x, old, 1, "One question should be waiting.")
	_, err = interrupt.Resume(r.Thread, interrupt.Answers{old[0].ID: json.RawMessage(`"yes"`)}).Final(x.Context())
	require.NoError(x, err, "The answer was refused.")
	r.tell("think's question was answered, and the run finished\nthen Replay from 2")

	_, err = r.steps(timetravel.Replay(r.Thread, 2))
	require.True(x, interrupt.Paused(err), "The replay did not pause at the question. Its error: %v", err)
	fresh, err := interrupt.Pending(x.Context(), r.Thread)
	require.NoError(x, err, "Pending failed.")
	require.Len(x, fresh, 1, "The replay paused, but a fresh load finds no question to answer.")
	require.NotEqual(x, old[0].ID, fresh[0].ID, "The question has its old id, so the old answer would pass for it.")
}

func TestExercise3_ForkAddsInputToAnOldCheckpoint(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This is the edit button of a chat: say something else, as if the later turns had never been.")
	r, w := newRig(x), x.Words(3)
	id := r.grow(0, w[0])
	r.grow(id, w[1])
	r.TieUp = func(string) (string, bool) { return "fixed", true }
	r.tell("then Fork from %d with %q, on a thread whose TieUp adds \"fixed\"", id, w[2])
	steps, err := r.steps(timetravel.Fork(r.Thread, id, w[2]))
	require.NoError(x, err, "The fork failed.")
	require.Equal(x, id, r.parentOf(steps[0].Checkpoint), "The fork's first checkpoint has the wrong parent.")
	x.Why("An old checkpoint may have open tool calls. AddInput lets TieUp answer them, or a server would refuse the next request.")
	require.Equal(x, "state ["+w[0]+" fixed "+w[2]+" look1 think1 say1], next []", r.present(), "The fork ended in the wrong place.")
}

func TestExercise3_AFailedStartChangesNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A mistyped id must not cost anyone their place in a conversation.")
	r, word := ran(x)
	before := r.records()
	for _, c := range []struct {
		what string
		run  graph.Run[string, string]
		want error
	}{
		{"Replay from 9", timetravel.Replay(r.Thread, 9), checkpoint.ErrNoCheckpoint},
		{"Replay from 0", timetravel.Replay(r.Thread, 0), checkpoint.ErrNoCheckpoint},
		{"Fork from 9", timetravel.Fork(r.Thread, 9, word), checkpoint.ErrNoCheckpoint},
		{"Fork from 0", timetravel.Fork(r.Thread, 0, word), checkpoint.ErrNoCheckpoint},
		{"Fork with input that the reducer refuses", timetravel.Fork(r.Thread, 2, "bad"), errRefused},
	} {
		_, err := r.steps(c.run)
		require.ErrorIs(x, err, c.want, "%s did not fail as it should.", c.what)
		require.Len(x, r.records(), len(before), "%s failed, but wrote to the thread.", c.what)
	}
}
