package checkpoint_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/exercisetest"
)

func given(x *exercisetest.T, format string, args ...any) {
	x.Given("the state is a sentence, and each node adds its name\n%s", fmt.Sprintf(format, args...))
}

// succeeds is play for a run that must not fail.
func succeeds(x *exercisetest.T, run graph.Run[string, string], each func(step) bool) string {
	lines, err := play(x.Context(), run, each)
	require.NoError(x, err, "The run failed.")
	return lines
}

func TestExercise3_SavesEachStep(t *testing.T) {
	x := exercisetest.Begin(t)
	w, input := newWorld(x, "a", "b"), x.Word()
	given(x, "graph  a -> b\nrun    Start(%q) on a new thread", input)
	x.Why("The input is a step like any other, and Save returns each step with the id of its checkpoint.")
	want := fmt.Sprintf("checkpoint 1: %[1]s\ncheckpoint 2: %[1]s a\ncheckpoint 3: %[1]s a b", input)
	require.Equal(x, want, succeeds(x, w.Start(input), nil), "The run did not yield each step as Save returned it.")
	require.Equal(x, input+" a b", w.status(x).State, "Loading the thread does not give the state that the run ended with.")
}

func TestExercise3_RemembersTheLastTurn(t *testing.T) {
	x := exercisetest.Begin(t)
	w, words := newWorld(x, "a"), x.Words(2)
	given(x, "graph  a\nruns   Start(%q), then Start(%q), both made before either is run", words[0], words[1])
	x.Why("A run carries on from the thread as it is when the run begins.")
	first, second := w.Start(words[0]), w.Start(words[1])
	succeeds(x, first, nil)
	want := fmt.Sprintf("checkpoint 3: %[1]s a %[2]s\ncheckpoint 4: %[1]s a %[2]s a", words[0], words[1])
	require.Equal(x, want, succeeds(x, second, nil), "The second run did not build on the first.")
}

func TestExercise3_SavesBeforeItYields(t *testing.T) {
	x := exercisetest.Begin(t)
	w := newWorld(x, "a", "b")
	given(x, "graph  a -> b\nthe test loads the thread each time that it is handed a step")
	x.Why("The caller shows a step to the user. If the process dies just then, that step must not be lost.")
	var yielded, loaded []string
	succeeds(x, w.Start(x.Word()), func(s step) bool {
		yielded, loaded = append(yielded, s.State), append(loaded, w.status(x).State)
		return true
	})
	require.Len(x, yielded, 3, "The run did not yield the input and both nodes' steps.")
	require.Equal(x, yielded, loaded, "The thread did not hold exactly the step that was being yielded.")
}

func TestExercise3_StopsWhenTheCallerDoes(t *testing.T) {
	x := exercisetest.Begin(t)
	w, input := newWorld(x, "a", "b", "c"), x.Word()
	given(x, "graph  a -> b -> c\nthe caller stops at checkpoint 2")
	x.Why("Go panics if an iterator yields again after its loop has ended.")
	want := fmt.Sprintf("checkpoint 1: %[1]s\ncheckpoint 2: %[1]s a", input)
	require.Equal(x, want, succeeds(x, w.Start(input), until(2)), "The run did not stop when yield returned false.")
	require.Equal(x, []string{"a"}, w.ran, "Nodes ran after the caller had stopped.")
}

func TestExercise3_ResumesWhereItStopped(t *testing.T) {
	x := exercisetest.Begin(t)
	w, input := newWorld(x, "a", "b", "c"), x.Word()
	given(x, "graph  a -> b -> c\na run stopped at checkpoint 2, after a; then Resume")
	x.Why("A node may have sent an email or charged a card. Once its step is saved, it must not run again.")
	succeeds(x, w.Start(input), until(2))
	want := fmt.Sprintf("checkpoint 2: %[1]s a\ncheckpoint 3: %[1]s a b\ncheckpoint 4: %[1]s a b c", input)
	require.Equal(x, want, succeeds(x, w.Resume(), nil), "Resume did not yield the head, and then the steps that were left.")
	require.Equal(x, []string{"a", "b", "c"}, w.ran, "Each node must run exactly once.")

	given(x, "graph  a -> b -> c\nthe thread is finished, at checkpoint 4; then Resume")
	require.Equal(x, "checkpoint 4: "+input+" a b c", succeeds(x, w.Resume(), nil), "Resume must yield just the head of a finished thread.")
}

func TestExercise3_ResumesFromTheInputAlone(t *testing.T) {
	x := exercisetest.Begin(t)
	w := newWorld(x, "a")
	given(x, "graph  a\na run with an empty input stopped at checkpoint 1; then Resume")
	x.Why("The input is saved before any node runs, so even a run that stops at once can be resumed.")
	succeeds(x, w.Start(""), until(1))
	require.Equal(x, "checkpoint 1: \ncheckpoint 2: a", succeeds(x, w.Resume(), nil), "Resume did not finish the run.")
}

func TestExercise3_NewInputGoesThroughAddInput(t *testing.T) {
	x := exercisetest.Begin(t)
	w := newWorld(x, "a", "b")
	w.TieUp = func(state string) (string, bool) { return "(cut)", strings.HasSuffix(state, "a") }
	given(x, "graph  a -> b\nStart(\"one\") stopped after a; then Start(\"two\")\nthe thread's TieUp adds \"(cut)\" to a sentence that ends in a")
	x.Why("The first step may hold more than the input: here, an update that fixes what the last run left behind. It is saved like any other.")
	succeeds(x, w.Start("one"), until(2))
	succeeds(x, w.Start("two"), nil)
	require.Equal(x, "one a (cut) two a b", w.status(x).State, "The new input did not go in through AddInput.")

	given(x, "graph  a -> b\nStart(\"BAD\"), which the reducer refuses")
	x.Why("Input that cannot be applied must not be saved, or the thread would never load again.")
	_, err := play(t.Context(), w.Start("BAD"), nil)
	require.ErrorIs(x, err, errBadWord, "Start lost the error from AddInput.")
}

func TestExercise3_AFailedStepKeepsItsFinishedTasks(t *testing.T) {
	x := exercisetest.Begin(t)
	w, input, offline := newWorld(x, "a b", "c"), x.Word(), errors.New("station offline")
	w.failOnce("b", offline)
	given(x, "graph  a and b in one step -> c\nb fails the first time; then Resume")
	x.Why("A failed step is no checkpoint, but SaveFailed keeps a's work, so that only b runs again.")
	lines, err := play(t.Context(), w.Start(input), nil)
	require.ErrorIs(x, err, offline, "The run did not yield b's error.")
	require.Equal(x, "checkpoint 1: "+input+"\nan error", lines, "The run must yield the error once, and end.")
	require.Equal(x, 1, int(w.status(x).Checkpoint), "The newest checkpoint must still be the input's.")

	succeeds(x, w.Resume(), nil)
	require.Equal(x, []string{"a", "b", "b", "c"}, w.ran, "The wrong nodes ran.")
	require.Equal(x, input+" a b c", w.status(x).State, "The resumed run ended in the wrong state.")
}

func TestExercise3_StopsIfItCannotSave(t *testing.T) {
	x := exercisetest.Begin(t)
	w, input := newWorld(x, "a", "b"), x.Word()
	w.work["a"] = func(ctx context.Context) (string, error) {
		return "a", w.Store.Append(ctx, w.ID, store.Record{Seq: 2, Parent: 1, Kind: "step", Data: []byte("{}")})
	}
	given(x, "graph  a -> b\nwhile a runs, another writer takes record 2; the caller asks for more even after an error")
	x.Why("This run has lost the thread. Whatever it did next would happen, and never be recorded.")
	lines, err := play(t.Context(), w.Start(input), nil)
	require.ErrorIs(x, err, store.ErrConflict, "The run did not yield the error from Save.")
	require.Equal(x, "checkpoint 1: "+input+"\nan error", lines, "The run must yield the error once, and end.")
	require.Equal(x, []string{"a"}, w.ran, "A node ran after a step could not be saved.")

	w = newWorld(x, "a b")
	w.work["b"] = func(ctx context.Context) (string, error) {
		return "", errors.Join(errors.New("station offline"), w.Store.Append(ctx, w.ID, store.Record{Seq: 2, Parent: 1, Kind: "step", Data: []byte("{}")}))
	}
	given(x, "graph  a and b in one step\nb fails, and meanwhile another writer takes record 2")
	_, err = play(t.Context(), w.Start(input), nil)
	require.ErrorIs(x, err, store.ErrConflict, "The run did not yield the error that SaveFailed returned.")
}

func TestExercise3_SavesWhatFinishedBeforeACancel(t *testing.T) {
	x := exercisetest.Begin(t)
	w, input := newWorld(x, "a", "b"), x.Word()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w.work["a"] = func(context.Context) (string, error) { cancel(); return "a", nil }
	given(x, "graph  a -> b\nctx is cancelled while a runs, but a finishes")
	x.Why("Ctrl-C must stop the run, and must not throw away work that is done.")
	lines, err := play(ctx, w.Start(input), nil)
	require.ErrorIs(x, err, context.Canceled, "The run did not end with ctx's error.")
	require.Equal(x, fmt.Sprintf("checkpoint 1: %[1]s\ncheckpoint 2: %[1]s a\nan error", input), lines, "a's step was not saved and yielded.")
}

func TestExercise3_AttachesTheLog(t *testing.T) {
	x := exercisetest.Begin(t)
	w, found := newWorld(x, "a"), false
	w.work["a"] = func(ctx context.Context) (string, error) {
		_, found = checkpoint.Here(ctx)
		return "a", nil
	}
	x.Given("a node looks for its thread's log with checkpoint.Here(ctx)")
	x.Why("From lesson 11 on, a task saves notes while it runs. It finds the log in its context.")
	succeeds(x, w.Start(x.Word()), nil)
	require.True(x, found, "The graph did not run under l.Attach(ctx).")
}
