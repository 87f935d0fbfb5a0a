package structured_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

// refused is n bad answers, each with its failure.
func refused(n int) chat.Messages {
	var messages chat.Messages
	for i := range n {
		call := response(fmt.Sprint("call_", i+1), `{}`)
		messages = append(messages, message.AI("", call), call.Failure("city is missing"))
	}
	return messages
}

func TestExercise3_CountsThisTurnsAttempts(t *testing.T) {
	x := exercisetest.Begin(t)
	question, look := chat.Messages{message.Human(x.City() + "?")}, lookUp("call_9", x.City())
	for _, c := range []struct {
		history chat.Messages
		want    int
		why     string
	}{
		{slices.Concat(question, refused(2)), 2, "Each reply that calls ResponseFormat is an attempt."},
		{question, 0, "The model has not spoken yet."},
		{slices.Concat(question, chat.Messages{message.AI("Sunny.")}), 1, "Plain text is an attempt too, or a model that ignores tool_choice would be asked for ever."},
		{slices.Concat(question, chat.Messages{message.AI("Let me look.", look), look.Failure("offline")}), 0, "Using a tool is work, not an attempt to answer."},
		{slices.Concat(question, chat.Messages{message.AI("", look, response("call_1", `{}`), response("call_2", `{}`))}), 1, "One reply is one attempt, however many calls it has."},
		{slices.Concat(question, refused(2), question, refused(1)), 1, "Each turn starts with a clean slate."},
		{slices.Concat(refused(1), chat.Messages{message.System("Be brief.")}, refused(1)), 2, "With no human message, all of the history counts."},
	} {
		x.Given("%s", message.Transcript(c.history))
		x.Why(c.why)
		require.Equal(x, c.want, structured.Attempts(c.history), "Attempts miscounted.")
	}
}

// bounded runs, after this many bad answers, a node that returns update.
func bounded(x *exercisetest.T, earlier int, update chat.Update) (chat.Update, error) {
	state := chat.State{Messages: slices.Concat(chat.Messages{message.Human("Oslo?")}, refused(earlier))}
	x.Given("the state:\n%s\n\nthe node's update:\n%s", message.Transcript(state.Messages), message.Transcript(update.Messages))
	runs := 0
	got, err := structured.Bounded(func(ctx context.Context, seen chat.State) (chat.Update, error) {
		runs++
		assert.True(x, ctx == x.Context(), "The node was given another context.")
		assert.Equal(x, state, seen, "The node was given another state.")
		return update, nil
	})(x.Context(), state)
	x.Solved(err)
	require.Equal(x, 1, runs, "The node should run exactly once. The graph does the asking again.")
	return got, err
}

func TestExercise3_PassesUpdatesOn(t *testing.T) {
	x := exercisetest.Begin(t)
	good := response("call_7", reportOn(x.City()))
	for _, c := range []struct {
		earlier int
		update  chat.Update
		why     string
	}{
		{0, chat.Add(refused(1)...), "A bad answer and its failure are saved, so that the model can read them."},
		{structured.MaxAttempts - 2, chat.Add(refused(1)...), "The turn still has one attempt left."},
		{structured.MaxAttempts - 1, chat.Update{Messages: chat.Messages{message.AI("", good), good.Result("ok")}, StructuredResponse: good.Args}, "The last attempt may be the good one."},
		{structured.MaxAttempts, chat.Add(message.AI("", lookUp("call_7", x.City()))), "An update that holds no attempt is never refused."},
	} {
		x.Why(c.why)
		got, err := bounded(x, c.earlier, c.update)
		require.NoError(x, err, "Bounded gave up too soon.")
		require.Equal(x, c.update, got, "Bounded changed the node's update.")
	}
}

func TestExercise3_GivesUpAtTheBound(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Each attempt costs money. The count comes from the state, so it holds in a process that has just started.")
	word := x.Word()
	call := response("call_7", `{}`)
	for _, earlier := range []int{structured.MaxAttempts - 1, structured.MaxAttempts + 1} {
		for _, update := range []chat.Update{chat.Add(message.AI(word)), chat.Add(message.AI("Here goes.", call), call.Failure(word))} {
			_, err := bounded(x, earlier, update)
			require.ErrorIs(x, err, structured.ErrNoResponse, "The turn has used up its attempts.")
			require.ErrorContains(x, err, word, "The error does not quote the update's last text.")
		}
	}
}

func TestExercise3_QuotesEnoughAndNoMore(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The quote is all that a user learns of why the turn failed. But a model can write pages.")
	start := strings.Repeat(x.Word()+" ", 200)[:199] + "Z"
	_, err := bounded(x, structured.MaxAttempts-1, chat.Add(message.AI(start+"# and so on")))
	require.ErrorContains(x, err, start, "The error does not quote the first 200 characters of the last text.")
	require.NotContains(x, err.Error(), "Z#", "The error quotes more than 200 characters.")
}

func TestExercise3_ReturnsTheNodesError(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A model that cannot be reached has not given a bad answer.")
	offline := errors.New("the model is offline")
	node := structured.Bounded(func(context.Context, chat.State) (chat.Update, error) { return chat.Update{}, offline })
	_, err := node(x.Context(), chat.State{Messages: refused(structured.MaxAttempts)})
	require.ErrorIs(x, err, offline, "Bounded lost the node's error.")
}

func TestExercise3_LeavesAThreadThatWorks(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("One agent serves many turns and many users. One bad turn must not use up the attempts of the next.")
	x.Given("turn 1  a bad answer, plain text, two answers at once\nturn 2  a bad answer, a good one")
	city := x.City()
	thread, _ := start(x, structured.New[report], mock.Options{Script: []mock.Reply{
		answering(`{}`), {Content: "Sunny."}, answering(reportOn(city), reportOn(city)),
		answering(`{}`), answering(reportOn(city)),
	}})
	_, err := say(x, thread, "Weather?")
	require.ErrorIs(x, err, structured.ErrNoResponse, "Three bad answers should end the turn.")
	state, err := say(x, thread, "Try again.")
	require.NoError(x, err, "The turn after a failed one should work.")
	require.Equal(x, reportOn(city), string(state.StructuredResponse), "The second turn has the wrong answer.")
}
