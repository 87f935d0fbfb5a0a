package provider_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/exercisetest"
)

// retry asks a flaky model through Retry. It returns the error and the time taken.
func retry(x *exercisetest.T, errs ...error) (*flaky, time.Duration, error) {
	f := &flaky{errs: errs, answer: x.Word()}
	x.Given("%s", f)
	start := time.Now()
	reply, err := provider.Retry(f.model)(x.Context(), question)
	x.Solved(err)
	if err == nil {
		require.Equal(x, f.answer, reply.Text(), "Retry returned no error, but not the model's reply either.")
	}
	for _, request := range f.requests {
		require.Equal(x, question, request, "Retry did not pass the request on.")
	}
	return f, time.Since(start), err
}

func TestExercise2_AsksAgainAfterAPassingFailure(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why("Most failures of a busy server are gone a second later, and the user need never know of them.")
		busy := &provider.Error{Kind: provider.RateLimit}
		for _, errs := range [][]error{
			{}, {busy}, {&provider.Error{Kind: provider.Server}, &provider.Error{Kind: provider.Truncated}}, {fmt.Errorf("wrapped: %w", busy)},
		} {
			f, _, err := retry(x, errs...)
			require.NoError(x, err, "Retry gave up before the attempt that would have succeeded.")
			require.Equal(x, len(errs)+1, len(f.asked), "Retry made the wrong number of attempts.")
		}
	})
}

func TestExercise2_StopsAfterThreeAttempts(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why("Someone is waiting. After the third failure they should hear of it at once, with its kind.")
		last := &provider.Error{Kind: provider.RateLimit, Message: "the third"}
		f, _, err := retry(x, &provider.Error{Kind: provider.Server}, &provider.Error{Kind: provider.Server}, last)
		require.Equal(x, 3, len(f.asked), "Retry made the wrong number of attempts.")
		require.ErrorIs(x, err, last, "Retry did not return the last error.")
		require.Equal(x, "0s", time.Since(f.asked[2]).String(), "Retry waited after its last attempt.")
	})
}

func requireNoRetry(x *exercisetest.T, failure error) {
	f, took, err := retry(x, failure)
	require.Equal(x, 1, len(f.asked), "Retry should ask only once here.")
	require.ErrorIs(x, err, failure, "Retry did not return the model's error.")
	require.Equal(x, "0s", took.String(), "Retry waited, though it did not ask again.")
}

func TestExercise2_GivesUpWhenWaitingCannotHelp(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why("A wrong key is still wrong a second later. The error's Transient method knows which failures pass.")
		for _, kind := range []provider.Kind{provider.Auth, provider.Quota, provider.BadRequest, provider.ContextLength, provider.Empty} {
			requireNoRetry(x, &provider.Error{Kind: kind, RetryAfter: time.Second})
		}
		requireNoRetry(x, &provider.Error{Kind: provider.Truncated, Final: true})
		requireNoRetry(x, context.Canceled)
		requireNoRetry(x, errors.New("a bug"))
	})
}

func TestExercise2_NeverAsksAgainOnceTheReplyHasBegun(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why(`The user has already read "It is sun". A second attempt would carry on from there with "It is raining".`)
		requireNoRetry(x, &provider.Error{Kind: provider.Truncated, Begun: true})
		requireNoRetry(x, &provider.Error{Kind: provider.Server, Begun: true})
	})
}

func TestExercise2_WaitsAsTheServerAsks(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why("The server knows when its limit lifts. But nobody wants a program that sits silent for an hour: report such a wait.")
		for _, wait := range []time.Duration{time.Duration(2+x.IntN(40)) * time.Second, time.Millisecond, time.Minute} {
			_, took, err := retry(x, &provider.Error{Kind: provider.RateLimit, RetryAfter: wait})
			require.NoError(x, err, "Retry did not ask again.")
			require.Equal(x, wait.String(), took.String(), "Retry did not wait for just as long as the server asked.")
		}
		requireNoRetry(x, &provider.Error{Kind: provider.RateLimit, RetryAfter: time.Minute + time.Millisecond})
	})
}

func TestExercise2_BacksOffWithJitter(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why("A longer wait gives the server room. The random part keeps a thousand clients from coming back in the same instant.")
		down := &provider.Error{Kind: provider.Server}
		seen := map[time.Duration]bool{}
		for range 100 {
			f, _, err := retry(x, down, down)
			require.NoError(x, err, "Retry did not make three attempts.")
			for i, most := range []time.Duration{500 * time.Millisecond, time.Second} {
				wait := f.asked[i+1].Sub(f.asked[i])
				if least := most * 3 / 4; wait < least || wait > most {
					x.Mismatch(fmt.Sprintf("from %s to %s", least, most), wait.String(), fmt.Sprintf("The wait after attempt %d is wrong.", i+1))
				}
				seen[wait] = true
			}
		}
		if len(seen) < 10 {
			x.Mismatch("waits that vary", fmt.Sprintf("%d different waits in 100 runs", len(seen)), "The waits have no random part.")
		}
	})
}

func TestExercise2_StopsWaitingWhenTheContextEnds(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why("Ctrl-C must work during a wait, and time.Sleep cannot be woken.")
		f := &flaky{errs: []error{&provider.Error{Kind: provider.RateLimit, RetryAfter: 30 * time.Second}}}
		x.Given("%s\n(the context is cancelled after 1s)", f)
		ctx, cancel := context.WithCancel(x.Context())
		defer time.AfterFunc(time.Second, cancel).Stop()
		start := time.Now()
		_, err := provider.Retry(f.model)(ctx, question)
		x.Solved(err)
		require.Equal(x, "1s", time.Since(start).String(), "Retry did not return when the context ended.")
		require.ErrorIs(x, err, context.Canceled, "Retry did not return the context's error.")
		require.Equal(x, 1, len(f.asked), "Retry asked again after the context had ended.")

		_, err = provider.Retry(f.model)(ctx, question)
		require.ErrorIs(x, err, context.Canceled, "Retry did not hand its context to the model.")
	})
}

func TestExercise2_CountsEachReplyAfresh(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why("One model serves every step of every thread. Yesterday's failures must not use up today's attempts.")
		down := &provider.Error{Kind: provider.Server}
		f := &flaky{errs: []error{down, down, down, down, down}}
		x.Given("%s\n(one model is asked for two replies)", f)
		model := provider.Retry(f.model)
		_, err := model(x.Context(), question)
		x.Solved(err)
		start := time.Now()
		_, err = model(x.Context(), question)
		require.NoError(x, err, "The second reply did not get three attempts of its own.")
		require.LessOrEqual(x, time.Since(start), 1500*time.Millisecond, "The second reply's waits did not start again from 0.5 s.")
	})
}
