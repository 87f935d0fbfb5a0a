package provider

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Retry returns a model that asks model up to three times for each reply.
//
// It asks again only after an error that is or wraps an [*Error] which is
// Transient and has not Begun. Any other outcome, and that of the third attempt,
// it returns as it is and at once.
//
// Before it asks again, it waits for the error's RetryAfter. If that is over a
// minute, it returns the error instead. If it is 0, the wait is 0.5 s after the
// first attempt and 1 s after the second, less a random part of up to a quarter.
// If ctx ends during a wait, it returns ctx.Err() at once.
func Retry(model llm.Model) llm.Model {
	const attempts, firstWait, longestWait = 3, 500 * time.Millisecond, time.Minute
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		for attempt, backoff := 1, firstWait; ; attempt, backoff = attempt+1, 2*backoff {
			reply, err := model(ctx, request)
			failure, ok := errors.AsType[*Error](err)
			if !ok || !failure.Transient() || failure.Begun || failure.RetryAfter > longestWait || attempt == attempts {
				return reply, err
			}
			wait := failure.RetryAfter
			if wait == 0 {
				wait = backoff - rand.N(backoff/4) // so that clients who failed together do not return together
			}
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return message.AIMessage{}, ctx.Err()
			}
		}
	}
}
