package interrupt_test

import (
	"context"
	"encoding/json"
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/exercisetest"
)

// answerFirst saves an answer by hand, so that these tests do not need Resume.
func answerFirst(x *exercisetest.T, saved thread, answer string) {
	opened, err := saved.Open(x.Context())
	require.NoError(x, err)
	waiting, err := interrupt.Waiting(opened)
	require.NoError(x, err)
	require.NoError(x, waiting[0].Save(x.Context(), json.RawMessage(strconv.Quote(answer))))
}

func TestExercise1_SavesTheQuestionAndPauses(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The process may end now. The question in the thread's log is all that will be left of it.")
	word := x.Word()
	x.Given("a node asks %q", word+"?")
	saved := siblings(x, asking(word))
	waiting := pauses(x, saved, saved.Start(nil), 1)
	require.Equal(x, strconv.Quote(word+"?"), string(waiting[0].Value), "The thread holds another question.")
	require.Equal(x, "1.0/"+word, waiting[0].ID, "The question is in another slot. Call SlotFor once, with the key as it was given.")
}

func TestExercise1_ReturnsTheAnswerOnceThereIsOne(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The node runs again from its first line, and this time must get past Ask. An empty text is an answer too.")
	for _, answer := range []string{x.City(), ""} {
		x.Given("a node asks \"where?\", and is told %q", answer)
		saved := siblings(x, asking("where"))
		pauses(x, saved, saved.Start(nil), 1)
		answerFirst(x, saved, answer)
		before := records(x, saved)
		got, err := saved.Resume().Final(x.Context())
		require.NoError(x, err, "The question has its answer, and the run still stopped.")
		require.Equal(x, log{"where: " + answer}, got, "Ask returned another answer.")
		require.Equal(x, 1, records(x, saved)-before, "The second run must save only its checkpoint, and not the question again.")
	}
}

func TestExercise1_EachQuestionHasItsOwnAnswer(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("On the third run the node passes both questions again. Each must get the answer that was meant for it.")
	for _, second := range []string{"what", "where"} {
		city, word := x.City(), x.Word()
		x.Given("one node asks with the key \"where\" and then with %q\nit is told %q and then %q", second, city, word)
		saved := siblings(x, asking("where", second))
		pauses(x, saved, saved.Start(nil), 1)
		answerFirst(x, saved, city)
		pauses(x, saved, saved.Resume(), 1)
		answerFirst(x, saved, word)
		got, err := saved.Resume().Final(x.Context())
		require.NoError(x, err, "Both questions have answers, and the run still stopped.")
		require.Equal(x, log{"where: " + city, second + ": " + word}, got, "The node got other answers.")
	}
}

func TestExercise1_EveryErrorHaltsTheRun(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A toolbox turns any other error into a tool message. The model would read \"paused\" as a failed call, and nobody would be asked.")
	x.Given("a node asks, on a thread")
	saved := siblings(x, asking("where"))
	_, err := saved.Start(nil).Final(x.Context())
	require.ErrorIs(x, err, graph.ErrHalt, "The pause is not marked with graph.Halt.")

	x.Given("a node asks, in a run with no thread")
	_, err = saved.Graph.Start(nil).Final(x.Context())
	require.ErrorIs(x, err, interrupt.ErrNoThread, "There is nowhere to save the question, and Ask did not say so.")
	require.ErrorIs(x, err, graph.ErrHalt, "The error of SlotFor is not marked with graph.Halt.")
	require.False(x, interrupt.Paused(err), "A question that nobody can answer is a failure, not a pause.")

	x.Given("a node asks NaN, which JSON cannot hold")
	_, err = siblings(x, func(ctx context.Context, _ log) (log, error) {
		return interrupt.Ask[log](ctx, "key", math.NaN())
	}).Start(nil).Final(x.Context())
	require.ErrorAs(x, err, new(*json.UnsupportedValueError), "The question was not saved, and Ask did not say so.")
	require.ErrorIs(x, err, graph.ErrHalt, "The error of Put is not marked with graph.Halt.")
}
