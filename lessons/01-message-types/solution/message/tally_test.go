package message_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercisetest"
)

func tally(x *exercisetest.T, history ...message.BaseMessage) message.Totals {
	x.Given("%s", message.Transcript(history))
	totals, err := message.Tally(history)
	require.NoError(x, err, "Tally refused a good history.")
	return totals
}

func TestExercise4_CountsTurnsAndReplies(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A turn starts each time the user speaks. The system message is yours, so it is neither a turn nor a reply.")
	require.Equal(x, message.Totals{}, tally(x), "An empty history adds up to nothing.")

	history := []message.BaseMessage{message.System("Answer in puns.")}
	cities := x.Cities(2 + x.IntN(2))
	for _, city := range cities {
		history = append(history, message.Human("And in "+city+"?"), message.AI("Expect "+x.Word()+"."))
	}
	history = append(history, message.Human("Thanks!"))
	want := message.Totals{Turns: len(cities) + 1, Replies: len(cities)}
	require.Equal(x, want, tally(x, history...), "Tally miscounted this conversation.")
}

func TestExercise4_CountsEveryCallAndResult(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("One reply can make several calls, and a call that failed still has a result. Lesson 04 depends on both.")
	var calls []message.ToolCall
	for i, city := range x.Cities(4) {
		calls = append(calls, message.NewToolCall(fmt.Sprint("call_", i+1), "get_weather_for_location", fmt.Sprintf(`{"city":%q}`, city)))
	}
	got := tally(x,
		message.Human("Where should I go?"),
		message.AI("", calls[:3]...),
		calls[0].Result(x.Word()), calls[1].Failure("station offline"), calls[2].Result(x.Word()),
		message.AI("One more.", calls[3]),
	)
	require.Equal(x, message.Totals{Turns: 1, Replies: 2, Calls: 4, Results: 3, Failures: 1}, got, "Tally miscounted this conversation.")
}

func TestExercise4_AddsUpTokens(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Each reply is paid for by itself, and its price includes reading the whole conversation again.")
	first, second := 20+x.IntN(20), 50+x.IntN(20)
	reply := func(tokens int) message.AIMessage {
		m := message.AI(fmt.Sprintf("(a reply whose TotalTokens is %d)", tokens))
		m.Usage = message.Usage{PromptTokens: tokens - 9, CompletionTokens: 5, TotalTokens: tokens}
		return m
	}
	got := tally(x, message.Human("Hello."), reply(first), message.Human("Again."), reply(second))
	require.Equal(x, first+second, got.Tokens, "Tokens is not the sum of the replies' TotalTokens.")
}

func TestExercise4_RefusesAnythingElse(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A pointer to a message has all its methods, so the compiler lets it in. A switch that skips it gives a wrong answer and no warning.")
	reply := message.AI("Expect " + x.Word() + ".")
	for _, stranger := range []message.BaseMessage{&reply, nil, &message.SystemMessage{}} {
		x.Given("a history of two values: a message.HumanMessage and a %T", stranger)
		_, err := message.Tally([]message.BaseMessage{message.Human("Hello."), stranger})
		x.Solved(err)
		require.Error(x, err, "Tally accepted a value that is none of the four runtime messages.")
	}
}
