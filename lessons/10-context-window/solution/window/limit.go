package window

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Limit returns a model that puts each request through Fit before model gets it.
// If Fit fails, so does the call, and nothing is sent.
//
// If model fails with an error for which IsOverflow is true, the estimate was too
// low. Limit then fits the request to a new budget, halfway between the request's
// Smallest and the RequestTokens of what was sent (rounded down), and tries again.
//
// It returns model's error if that is of any other kind, if it has tried again
// MaxShrinks times, or if what it sent was already the smallest. Each call starts
// from budget afresh.
func Limit(model llm.Model, budget int) llm.Model {
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		allowed := budget
		for shrinks := 0; ; shrinks++ {
			fitted, err := Fit(request, allowed)
			if err != nil {
				return message.AIMessage{}, err
			}
			reply, err := model(ctx, fitted)
			if !IsOverflow(err) {
				return reply, err
			}
			sent, smallest := RequestTokens(fitted), Smallest(request)
			if shrinks == MaxShrinks || sent <= smallest {
				return message.AIMessage{}, err
			}
			allowed = (sent + smallest) / 2
		}
	}
}
