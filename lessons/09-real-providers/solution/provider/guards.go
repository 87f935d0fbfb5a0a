package provider

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Fallback returns a model that asks first, and asks second if first is out of
// service: its error is or wraps an [*Error] of the kind RateLimit, Server, Quota
// or Truncated that has not Begun. Any other outcome it returns as it is.
//
// If second fails too, the error's text tells of both failures, and it wraps only
// the second. Each request starts with first again.
func Fallback(first, second llm.Model) llm.Model {
	outOfService := map[Kind]bool{RateLimit: true, Server: true, Quota: true, Truncated: true}
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		reply, err := first(ctx, request)
		failure, ok := errors.AsType[*Error](err)
		if !ok || !outOfService[failure.Kind] || failure.Begun {
			return reply, err
		}
		if reply, err = second(ctx, request); err != nil {
			return message.AIMessage{}, fmt.Errorf("%s Then the fallback: %w", failure.Error(), err)
		}
		return reply, nil
	}
}

// Budget returns a model that adds up the [Cost] of model's replies. Once the sum
// has reached tokens, it fails with [ErrBudget] and does not ask model. The reply
// that crosses the line is still returned, and a failed call adds nothing.
//
// Like any model it may be called from several goroutines, and one call does not
// wait for another.
func Budget(model llm.Model, tokens int) llm.Model {
	var spent atomic.Int64
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		if spent.Load() >= int64(tokens) {
			return message.AIMessage{}, ErrBudget
		}
		reply, err := model(ctx, request)
		if err == nil {
			spent.Add(int64(Cost(request, reply)))
		}
		return reply, err
	}
}
