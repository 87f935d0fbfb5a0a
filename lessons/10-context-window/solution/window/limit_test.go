package window_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/exercisetest"
)

// narrow is a model that fails with its err if a request is over its window.
type narrow struct {
	window int
	err    error
	sent   []int // the tokens of each request
	last   llm.Request
	ctx    context.Context
}

func (n *narrow) reply(ctx context.Context, request llm.Request) (message.AIMessage, error) {
	n.sent, n.last, n.ctx = append(n.sent, window.RequestTokens(request)), request, ctx
	switch {
	case len(n.sent) > 20:
		return message.AIMessage{}, errors.New("the test stopped Limit after 20 requests")
	case window.RequestTokens(request) > n.window:
		return message.AIMessage{}, n.err
	}
	return message.AI("Sunny."), nil
}

// turns is a request with n old turns. It costs 20 tokens for each, and 20 more.
func turns(n int) llm.Request {
	return llm.Request{Messages: history("s " + strings.Repeat("h a ", n) + "h9"), MaxTokens: 7}
}

func limited(x *exercisetest.T, model *narrow, budget int, request llm.Request) error {
	x.Given("the request  %d tokens, and %d at its smallest\nthe budget   %d\nthe model    refuses more than %d with %q",
		window.RequestTokens(request), window.Smallest(request), budget, model.window, model.err)
	reply, err := window.Limit(model.reply, budget)(x.Context(), request)
	x.Solved(err)
	if err == nil {
		require.Equal(x, "Sunny.", reply.Text(), "Limit did not return the model's reply.")
		require.True(x, model.ctx == x.Context(), "The model was given another context.")
		require.Equal(x, request.MaxTokens, model.last.MaxTokens, "Limit lost the request's other fields.")
	}
	return err
}

func TestExercise4_FitsTheRequest(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A request that is known to be too long should never be sent.")
	model, budget := &narrow{window: 1000, err: errTooLong}, 20*(3+x.IntN(5))
	require.NoError(x, limited(x, model, budget, turns(10)), "The call failed.")
	require.Equal(x, []int{budget}, model.sent, "These are the tokens in each request that was sent.")

	model = &narrow{window: 1000, err: errTooLong}
	require.ErrorIs(x, limited(x, model, 19, turns(10)), window.ErrCannotFit, "Limit should return Fit's error.")
	require.Empty(x, model.sent, "Fit failed, but a request was sent.")
}

func TestExercise4_ShrinksAndTriesAgain(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Shrink from what was sent, not from the budget. A request may be far below the budget, and would be sent again unchanged.")
	model := &narrow{window: 70, err: errTooLong}
	require.NoError(x, limited(x, model, 5000, turns(16)), "The call failed, though a smaller request would do.")
	require.Equal(x, []int{340, 180, 100, 60}, model.sent, "These are the tokens in each request that was sent.")
}

func TestExercise4_ShrinksAHugeResult(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("With no old turn to drop, a smaller budget makes Fit shorten the result further.")
	request := llm.Request{Messages: history("s h1 c1 t1")}
	request.Messages[3] = message.ToolCall{ID: "t1"}.Result(text("log", 1000))
	model := &narrow{window: 70, err: errTooLong}
	require.NoError(x, limited(x, model, 300, request), "The call failed, though a smaller request would do.")
	require.Greater(x, len(model.sent), 1, "The first request should have been refused.")
	want, err := window.Fit(request, (model.sent[len(model.sent)-2]+window.Smallest(request))/2)
	require.NoError(x, err)
	require.Equal(x, message.Transcript(want.Messages), message.Transcript(model.last.Messages), "The last request was not fitted to the halfway budget.")
}

func TestExercise4_GivesUp(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Every attempt takes time, and sending the same request twice gets the same refusal.")
	model := &narrow{err: errTooLong}
	require.ErrorIs(x, limited(x, model, 5000, turns(128)), errTooLong, "Limit should give up with the model's error.")
	require.Equal(x, []int{2580, 1300, 660, 340, 180, 100}, model.sent, "One request and MaxShrinks more should be sent.")

	model = &narrow{err: errTooLong}
	require.ErrorIs(x, limited(x, model, 5000, turns(2)), errTooLong, "Limit should give up with the model's error.")
	require.Equal(x, []int{60, 40, 20}, model.sent, "Limit should stop once it has sent the smallest request.")
}

func TestExercise4_LeavesOtherErrorsAlone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A shorter request does not mend a wrong key.")
	model := &narrow{err: errkind.New("auth", "the key is wrong")}
	require.ErrorIs(x, limited(x, model, 5000, turns(16)), model.err, "Limit lost the model's error.")
	require.Equal(x, []int{340}, model.sent, "These are the tokens in each request that was sent.")
}

func TestExercise4_StartsEachCallAfresh(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("One model serves every thread, from several goroutines. One odd request must not shrink the rest.")
	x.Given("two calls of one limited model, each with a request of 340 tokens\nthe budget is 340, and the model refuses more than 200")
	model := &narrow{window: 200, err: errTooLong}
	call := window.Limit(model.reply, 340)
	for range 2 {
		_, err := call(x.Context(), turns(16))
		require.NoError(x, err, "The call failed.")
	}
	require.Equal(x, []int{340, 180, 340, 180}, model.sent, "These are the tokens in each request that was sent.")
}
