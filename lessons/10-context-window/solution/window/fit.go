package window

import (
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/errkind"
)

// Gap stands where Shorten cut something out, so that the model can tell.
const Gap = "\n[... cut to fit ...]\n"

// MinResult is the fewest tokens that a tool result is shortened to.
const MinResult = 32

// MaxShrinks is how often a request is shrunk again after the provider refused it.
const MaxShrinks = 5

// ErrCannotFit means that even the smallest request is over the budget.
var ErrCannotFit = errkind.New("context_length", "the request cannot fit")

// IsOverflow reports whether err says that a request was too long.
func IsOverflow(err error) bool { return errkind.Of(err) == "context_length" }

// Fit returns request within budget tokens. A request that fits is not changed.
// In any other, no tool result may take over half of the room, and the messages
// go through Trim. If that fails, the results are shortened further.
//
// If budget is less than Smallest(request), the error wraps ErrCannotFit.
func Fit(request llm.Request, budget int) (llm.Request, error) {
	if RequestTokens(request) <= budget {
		return request, nil
	}
	if smallest := Smallest(request); budget < smallest {
		return llm.Request{}, fmt.Errorf("%w: it needs %d tokens and the budget is %d, so shorten the question or raise the budget",
			ErrCannotFit, smallest, budget)
	}
	messages := request.Messages
	request.Messages = nil
	room := budget - RequestTokens(request)
	for limit := (room - Total(Split(messages).Prompt)) / 2; ; limit /= 2 {
		var err error
		request.Messages, err = Trim(ShortenResults(messages, max(limit, MinResult)), room)
		if err == nil || limit <= MinResult {
			return request, err
		}
	}
}

// Smallest returns the tokens in the smallest request that Fit can make: the
// tools, the system prompt, the question, and the newest group at its shortest.
func Smallest(request llm.Request) int {
	parts := Split(request.Messages)
	newest := 0
	for i, m := range parts.Work {
		if m.Type() == message.TypeAI {
			newest = i
		}
	}
	request.Messages = slices.Concat(parts.Prompt, parts.Question, ShortenResults(parts.Work[newest:], MinResult))
	return RequestTokens(request)
}
