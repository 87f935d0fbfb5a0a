package interrupt_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/exercisetest"
)

func text(s string) json.RawMessage { return json.RawMessage(strconv.Quote(s)) }

func TestExercise2_SavesTheAnswersAndCarriesOn(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The run that asked is long gone. This one has only the thread and the answers.")
	city, word := x.City(), x.Word()
	x.Given("a asks \"where?\", and is told %q\nb asks \"what?\", and is told %q", city, word)
	saved := siblings(x, asking("where"), asking("what"))
	waiting := pauses(x, saved, saved.Start(log{"input"}), 2)
	before := records(x, saved)
	run := interrupt.Resume(saved, interrupt.Answers{waiting[0].ID: text(city), waiting[1].ID: text(word)})
	require.Equal(x, before, records(x, saved), "Resume wrote to the thread before its run began.")
	got, err := run.Final(x.Context())
	require.NoError(x, err, "Every question has its answer, and the run still stopped.")
	require.Equal(x, log{"input", "where: " + city, "what: " + word}, got, "The run ended in another state.")
}

func TestExercise2_MatchesAnswersByID(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("People answer in any order. Matched by position, a yes that was meant for one alert would send another.")
	city, word := x.City(), x.Word()
	x.Given("a asks \"where?\" and b asks \"what?\"\nfirst only b is answered, with %q\nthen a, with %q", word, city)
	saved := siblings(x, asking("where"), asking("what"))
	waiting := pauses(x, saved, saved.Start(nil), 2)
	left := pauses(x, saved, interrupt.Resume(saved, interrupt.Answers{waiting[1].ID: text(word)}), 1)
	require.Equal(x, string(waiting[0].Value), string(left[0].Value), "The wrong question is still waiting.")
	got, err := interrupt.Resume(saved, interrupt.Answers{waiting[0].ID: text(city)}).Final(x.Context())
	require.NoError(x, err, "Every question has its answer, and the run still stopped.")
	require.Equal(x, log{"where: " + city, "what: " + word}, got, "The run ended in another state.")
}

func TestExercise2_OneBadAnswerSavesNone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A log cannot take a record back. After an error, the person must be able to fix their answers and send them all again.")
	saved := siblings(x, asking("where"), asking("what"), asking("when"))
	waiting := pauses(x, saved, saved.Start(nil), 3)
	before := records(x, saved)
	for _, bad := range []struct {
		id, answer string
		want       error
	}{
		{"no-such-question-" + x.Word(), `"soon"`, interrupt.ErrUnknownQuestion},
		{waiting[2].ID, "42", interrupt.ErrBadAnswer},
		{waiting[0].ID, "null", interrupt.ErrBadAnswer},
		{waiting[2].ID, "not JSON", interrupt.ErrBadAnswer},
	} {
		answers, given := interrupt.Answers{}, ""
		for _, question := range waiting {
			answers[question.ID] = text("fine")
			given += fmt.Sprintf("%s waits for a string\n", question.ID)
		}
		answers[bad.id] = json.RawMessage(bad.answer)
		x.Given("%sthe id %q is given %s, and every other id above a string", given, bad.id, bad.answer)
		_, err := interrupt.Resume(saved, answers).Final(x.Context())
		require.ErrorIs(x, err, bad.want, "Resume did not refuse the answers as it should.")
		require.ErrorContains(x, err, bad.id, "The error must name the id at fault.")
		if added := records(x, saved) - before; added != 0 {
			x.Mismatch("no new record", fmt.Sprint(added, " new record(s)"), "Resume refused the answers, but had saved some of them. Check all before you save any.")
		}
	}
}

func TestExercise2_AQuestionIsAnsweredOnlyOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Someone clicks twice, or two people answer. The second must hear that they came too late.")
	x.Given("a asks \"where?\", and the same answer is sent twice")
	saved := siblings(x, asking("where"))
	run := interrupt.Resume(saved, interrupt.Answers{pauses(x, saved, saved.Start(nil), 1)[0].ID: text(x.City())})
	_, err := run.Final(x.Context())
	require.NoError(x, err, "The first answer was refused.")
	_, err = run.Final(x.Context())
	require.ErrorIs(x, err, interrupt.ErrUnknownQuestion, "The second answer was not refused.")
}

func TestExercise2_WithNoAnswersItIsAPlainResume(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A caller should not need one function for a thread that crashed and another for one that paused.")
	x.Given("a thread with no checkpoint, and no answers")
	saved := siblings(x, asking("where"))
	_, err := interrupt.Resume(saved, nil).Final(x.Context())
	require.ErrorIs(x, err, checkpoint.ErrNoCheckpoint, "Resume did not fail as thread.Resume does.")
	x.Given("a paused thread, and no answers")
	pauses(x, saved, saved.Start(nil), 1)
	pauses(x, saved, interrupt.Resume(saved, interrupt.Answers{}), 1)
}

func TestExercise2_RunsNothingIfTheLogFails(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The person must be told that their answer was lost, and not just be asked again.")
	runs := 0
	saved := siblings(x, func(ctx context.Context, state log) (log, error) { runs++; return asking("where")(ctx, state) })
	answers := interrupt.Answers{pauses(x, saved, saved.Start(nil), 1)[0].ID: text(x.City())}

	x.Given("a paused thread, whose store then refuses every record")
	full := saved
	full.Store = fullStore{saved.Store}
	_, err := interrupt.Resume(full, answers).Final(x.Context())
	require.ErrorIs(x, err, errDiskFull, "Resume did not pass on the error of Save.")
	require.Equal(x, "1 run(s)", fmt.Sprint(runs, " run(s)"), "The node ran again, though its answer was not saved.")

	x.Given("a paused thread, with a question that cannot be read")
	opened, err := saved.Open(x.Context())
	require.NoError(x, err)
	require.NoError(x, checkpoint.Note(x.Context(), opened.Place(opened.Head().Next[0]), "question", 42))
	_, err = interrupt.Resume(saved, answers).Final(x.Context())
	require.ErrorAs(x, err, new(*json.UnmarshalTypeError), "Resume did not pass on the error of Waiting.")
}
