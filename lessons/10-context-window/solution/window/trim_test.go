package window_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/proptest"
)

type trimCase struct {
	budget int
	want   string // empty if it cannot fit
}

func trim(x *exercisetest.T, from string, cases ...trimCase) {
	for _, c := range cases {
		all := history(from)
		x.Given("%s\n\nEach message costs 10 tokens, and the budget is %d.", show(all), c.budget)
		got, err := window.Trim(all, c.budget)
		if c.want == "" {
			require.ErrorIs(x, err, window.ErrCannotFit, "What must be kept does not fit, but Trim returned [%s].", ids(got))
		} else {
			require.NoError(x, err, "Trim failed, though [%s] fits.", c.want)
			require.Equal(x, c.want, ids(got), "Trim kept the wrong messages.")
		}
		require.Equal(x, from, ids(all), "Trim changed the slice that it was given, which may be the thread's own.")
	}
}

func TestExercise2_KeepsAllThatFits(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A request of exactly the budget fits, even if it opens with a greeting from the model.")
	trim(x, "s a0 h1 a1 h2", trimCase{50, "s a0 h1 a1 h2"}, trimCase{49, "s h1 a1 h2"})
}

func TestExercise2_NeverPartsACallFromItsResults(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A server refuses a tool message whose call is not directly before it.")
	trim(x, "s h1 c1 t1 t2 c2 t3 c3 t4",
		trimCase{89, "s h1 c2 t3 c3 t4"}, trimCase{70, "s h1 c2 t3 c3 t4"}, trimCase{60, "s h1 c2 t3 c3 t4"},
		trimCase{59, "s h1 c3 t4"}, trimCase{40, "s h1 c3 t4"})
}

func TestExercise2_DropsWholeOldTurns(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("An answer without its question misleads the model, and some servers want the user to speak first.")
	trim(x, "s h1 c1 t1 a1 h2 a2 h3 c3 t3",
		trimCase{99, "s h2 a2 h3 c3 t3"}, trimCase{60, "s h2 a2 h3 c3 t3"}, trimCase{59, "s h3 c3 t3"}, trimCase{40, "s h3 c3 t3"})
	trim(x, "h1 a1 h2 a2 h3", trimCase{49, "h2 a2 h3"}, trimCase{10, "h3"})
	trim(x, "s1 s2 h1 a1 h2", trimCase{49, "s1 s2 h2"}, trimCase{30, "s1 s2 h2"})
}

func TestExercise2_DropsOldTurnsBeforeCurrentWork(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("What the model has just looked up matters more than any old turn, even one that would fill the space left over.")
	trim(x, "s h1 h2 c1 t1 t2 c2 t3", trimCase{70, "s h2 c1 t1 t2 c2 t3"}, trimCase{69, "s h2 c2 t3"})
}

func TestExercise2_SaysWhenItCannotFit(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Without the question, the model answers something else. Without its newest results, it asks for them again, for ever.")
	trim(x, "s h1 a1 h2", trimCase{20, "s h2"}, trimCase{19, ""}, trimCase{0, ""})
	trim(x, "s h1 c1 t1 c2 t2 t3", trimCase{50, "s h1 c2 t2 t3"}, trimCase{49, ""}, trimCase{20, ""}, trimCase{-1, ""})
}

func TestExercise2_KnowsAReminderFromAQuestion(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Lesson 07's reminders (r1 and r2 here) are human messages, but they begin no turn.")
	trim(x, "s h1 a1 r1 a2 r2", trimCase{59, "s h1 a2 r2"}, trimCase{39, ""})
	trim(x, "s h1 a1 r1 a2 h2", trimCase{59, "s h2"})
}

func TestExercise2_MakesRequestsThatAServerAccepts(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Whatever the history and the budget, the request fits and is accepted, or Trim says that it cannot fit.")
	model, _ := onMock(x, mock.Options{Script: []mock.Reply{{Content: "OK."}}, RepeatLast: true, AllowLeftovers: true, Forget: true})
	proptest.Check(x, func(t *rapid.T) {
		all := anyHistory(t, 60)
		budget := rapid.IntRange(0, 10).Draw(t, "tenths") * window.Total(all) / 10
		x.Given("%s\n\nThe messages cost %d tokens, and the budget is %d.", message.Transcript(all), window.Total(all), budget)
		got, err := window.Trim(all, budget)
		parts := window.Split(all)
		newest := 0
		for i, m := range parts.Work {
			if m.Type() == message.TypeAI {
				newest = i
			}
		}
		needed := slices.Concat(parts.Prompt, parts.Question, parts.Work[newest:])
		if window.Total(needed) > budget {
			require.ErrorIs(t, err, window.ErrCannotFit, "What must be kept does not fit.")
			return
		}
		require.NoError(t, err, "Trim failed, though what must be kept fits.")
		require.LessOrEqual(t, window.Total(got), budget, "The result is over the budget.")
		require.Subset(t, got, needed, "Trim dropped something that it must keep.")
		_, err = model(x.Context(), llm.Request{Messages: got})
		require.NoError(t, err, "The mock refused the trimmed request.")
	})
}
