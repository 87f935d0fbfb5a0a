package provider_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise5_FallsBackWhenTheFirstModelIsOutOfService(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A lesser answer is better than none. The next request tries the better model again, since it may be back.")
	for _, failure := range []error{
		&provider.Error{Kind: provider.Server}, &provider.Error{Kind: provider.RateLimit}, &provider.Error{Kind: provider.Quota},
		&provider.Error{Kind: provider.Truncated}, fmt.Errorf("wrapped: %w", &provider.Error{Kind: provider.Server, Final: true}),
	} {
		first, second := &flaky{errs: []error{failure}, answer: "first " + x.Word()}, &flaky{answer: "second " + x.Word()}
		x.Given("the first model %s, and is well again for the next request", describe(failure))
		model := provider.Fallback(first.model, second.model)
		for _, want := range []string{second.answer, first.answer} {
			reply, err := model(x.Context(), question)
			require.NoError(x, err, "Fallback failed, though a model would have answered.")
			require.Equal(x, want, reply.Text(), "The wrong model answered.")
		}
		require.Equal(x, []llm.Request{question}, second.requests, "The second model should get the request, once.")
		require.Equal(x, question, first.requests[0], "The first model did not get the request.")
	}
}

func TestExercise5_DoesNotFallBackOtherwise(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A fallback would hide a wrong key or request until both models fail. And once a reply has begun, the user may have read it.")
	for _, failure := range []error{
		&provider.Error{Kind: provider.Server, Begun: true}, &provider.Error{Kind: provider.Truncated, Begun: true},
		&provider.Error{Kind: provider.Auth}, &provider.Error{Kind: provider.BadRequest}, &provider.Error{Kind: provider.ContextLength},
		&provider.Error{Kind: provider.Empty}, context.Canceled,
	} {
		first, second := &flaky{errs: []error{failure}}, &flaky{}
		x.Given("the first model %s", describe(failure))
		_, err := provider.Fallback(first.model, second.model)(x.Context(), question)
		x.Solved(err)
		require.Equal(x, 0, len(second.asked), "Fallback asked the second model.")
		require.ErrorIs(x, err, failure, "Fallback did not return the first model's error.")
	}
}

func TestExercise5_ReportsBothFailures(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A person needs both causes. A program acts on the last: if that is context_length, lesson 10 sends less.")
	words := x.Words(2)
	one := &provider.Error{Kind: provider.Server, Message: "first " + words[0]}
	two := &provider.Error{Kind: provider.ContextLength, Message: "second " + words[1]}
	x.Given("the first model %s\nthe second model %s", describe(one), describe(two))
	_, err := provider.Fallback((&flaky{errs: []error{one}}).model, (&flaky{errs: []error{two}}).model)(x.Context(), question)
	x.Solved(err)
	require.ErrorContains(x, err, one.Message, "The error does not tell of the first failure.")
	require.ErrorContains(x, err, two.Message, "The error does not tell of the second failure.")
	found, ok := errors.AsType[*provider.Error](err)
	require.True(x, ok && found == two, "errors.As does not find the second failure. Wrap that one, and only that one.")
	require.False(x, errors.Is(err, one), "The error wraps the first failure too, so a program may act on the wrong one. Only quote it.")
}

func costing(tokens int) message.AIMessage {
	reply := message.AI("Sunny.")
	reply.Usage.TotalTokens = tokens
	return reply
}

func TestExercise5_StopsWhenTheBudgetIsSpent(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("An agent in a loop spends money until something stops it. The reply that crosses the line is paid for, so keep it.")
	cost := 10 + x.IntN(90)
	for _, c := range []struct {
		reply           message.AIMessage
		budget, replies int
	}{
		{costing(cost), 3 * cost, 3}, {costing(cost), 3*cost + 1, 4}, {costing(cost), 1, 1}, {costing(cost), 0, 0},
		{costing(0), 2 * provider.Cost(question, costing(0)), 2},
	} {
		x.Given("a budget of %d; each reply reports %d tokens, and its Cost is %d", c.budget, c.reply.Usage.TotalTokens, provider.Cost(question, c.reply))
		asked := 0
		model := provider.Budget(func(_ context.Context, request llm.Request) (message.AIMessage, error) {
			require.Equal(x, question, request, "Budget did not pass the request on.")
			asked++
			return c.reply, nil
		}, c.budget)
		for i := range c.replies {
			reply, err := model(x.Context(), question)
			require.NoError(x, err, "Budget refused call %d, with tokens still to spend.", i+1)
			require.Equal(x, c.reply, reply, "Budget did not return the model's reply.")
		}
		_, err := model(x.Context(), question)
		x.Solved(err)
		require.ErrorIs(x, err, provider.ErrBudget, "Budget did not refuse call %d.", c.replies+1)
		require.Equal(x, c.replies, asked, "Budget asked the model after the tokens were spent.")
	}
}

func TestExercise5_ChargesNothingForAFailure(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A failed call has no usage to count, and its error must reach the caller.")
	x.Given("a budget of 1, and a model that fails once")
	down := &provider.Error{Kind: provider.Server}
	model := provider.Budget((&flaky{errs: []error{down}}).model, 1)
	_, err := model(x.Context(), question)
	x.Solved(err)
	require.ErrorIs(x, err, down, "Budget did not return the model's error.")
	_, err = model(x.Context(), question)
	require.NoError(x, err, "The failed call was charged for.")
}

func TestExercise5_CountsCallsThatOverlap(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The chat service shares one model between all its threads. A lock held during a call would make every user queue.")
	const calls = 20
	x.Given("a budget of %d, and %d calls at once that cost 1 each", calls, calls)
	entered, returned, release := make(chan bool, calls+1), make(chan error, calls), make(chan bool)
	model := provider.Budget(func(context.Context, llm.Request) (message.AIMessage, error) {
		entered <- true
		<-release
		return costing(1), nil
	}, calls)
	open := sync.OnceFunc(func() { close(release) })
	defer open()
	for range calls {
		go func() {
			_, err := model(context.Background(), question)
			returned <- err
		}()
	}
	for range calls {
		select {
		case <-entered:
		case err := <-returned:
			x.Solved(err)
			x.Fatalf("A call returned without the model's reply, with the error %v.", err)
		case <-time.After(2 * time.Second): // synctest cannot see a goroutine that waits for a mutex
			x.Fatal("One call is waiting for another to finish.")
		}
	}
	open()
	for range calls {
		require.NoError(x, <-returned, "A call that began within the budget failed.")
	}
	_, err := model(x.Context(), question)
	require.ErrorIs(x, err, provider.ErrBudget, "Some of the calls were not counted.")
}

func TestExercise5_HandsTheContextOn(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The context carries Ctrl-C to the model, and the model's tokens to the user.")
	ctx, cancel := context.WithCancel(x.Context())
	defer cancel()
	well := &flaky{answer: x.Word()}
	down := func(context.Context, llm.Request) (message.AIMessage, error) {
		cancel()
		return message.AIMessage{}, &provider.Error{Kind: provider.Server}
	}
	x.Given("the context is cancelled while the first model fails")
	_, err := provider.Fallback(down, well.model)(ctx, question)
	x.Solved(err)
	require.ErrorIs(x, err, context.Canceled, "Fallback did not hand its context to the second model.")

	x.Given("the context has been cancelled")
	_, err = provider.Fallback(well.model, down)(ctx, question)
	require.ErrorIs(x, err, context.Canceled, "Fallback did not hand its context to the first model.")
	_, err = provider.Budget(well.model, 1)(ctx, question)
	x.Solved(err)
	require.ErrorIs(x, err, context.Canceled, "Budget did not hand its context to the model.")
}
