package provider

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/exercise"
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
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		// TODO: ask model, and decide from its error whether to ask again (see error.go).
		// TODO: wait between attempts, but no longer than ctx lasts. You will want errors, time and math/rand/v2.
		return message.AIMessage{}, exercise.Unsolved("9.2")
	}
}
