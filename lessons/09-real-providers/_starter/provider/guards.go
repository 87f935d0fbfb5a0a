package provider

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/exercise"
)

// Fallback returns a model that asks first, and asks second if first is out of
// service: its error is or wraps an [*Error] of the kind RateLimit, Server, Quota
// or Truncated that has not Begun. Any other outcome it returns as it is.
//
// If second fails too, the error's text tells of both failures, and it wraps only
// the second. Each request starts with first again.
func Fallback(first, second llm.Model) llm.Model {
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		// TODO: ask first, and second only if first is out of service. You will want errors and fmt.
		return message.AIMessage{}, exercise.Unsolved("9.5")
	}
}

// Budget returns a model that adds up the [Cost] of model's replies. Once the sum
// has reached tokens, it fails with [ErrBudget] and does not ask model. The reply
// that crosses the line is still returned, and a failed call adds nothing.
//
// Like any model it may be called from several goroutines, and one call does not
// wait for another.
func Budget(model llm.Model, tokens int) llm.Model {
	// TODO: keep one count for all calls. You will want sync/atomic or sync.
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		// TODO: refuse if the budget is spent. Otherwise ask model, and count the cost.
		return message.AIMessage{}, exercise.Unsolved("9.5")
	}
}
