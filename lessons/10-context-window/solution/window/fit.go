package window

import (
	"fmt"
	"slices"
	"strings"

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
var ErrCannotFit = errkind.New(errkind.ContextLength, "the request cannot fit")

// IsOverflow reports whether err says that a request was too long.
func IsOverflow(err error) bool { return errkind.Of(err) == errkind.ContextLength }

// Fit returns request within budget tokens. A request that fits is not changed.
// In any other, no tool result may take over half of the room, and the messages
// go through Trim. If that fails, the results are shortened further.
//
// If budget is less than Smallest(request), the error wraps ErrCannotFit.
func Fit(request llm.Request, budget int) (llm.Request, error) {
	messages, bare := request.Messages, request
	bare.Messages = nil
	room := budget - RequestTokens(bare)
	if Total(messages) <= room {
		return request, nil
	}
	if smallest := Smallest(request); budget < smallest {
		return llm.Request{}, fmt.Errorf("%w: it needs %d tokens and the budget is %d, so shorten the question or raise the budget",
			ErrCannotFit, smallest, budget)
	}
	for limit := (room - Total(Split(messages).Prompt)) / 2; ; limit /= 2 {
		var err error
		request.Messages, err = Keep{Max: room}.trim(ShortenResults(messages, max(limit, MinResult)))
		if err == nil || limit <= MinResult {
			return request, err
		}
	}
}

// trim is Trim with reasoning counted, even by a Trim that adds up Tokens itself.
// It shows Trim each reply with as much more text as its reasoning would take.
func (k Keep) trim(messages []message.BaseMessage) ([]message.BaseMessage, error) {
	padded := slices.Clone(messages)
	for i, m := range messages {
		if reply, ok := m.(message.AIMessage); ok && reply.ReasoningBytes() > 0 {
			size := Total(messages[i:i+1]) - TokensPerItem
			padded[i] = message.AI(strings.Repeat(" ", size*BytesPerToken))
		}
	}
	kept, err := Trim(padded, k.Max)
	// Trim drops the oldest first, so the replies that it kept are the last ones.
	original := len(messages) - 1
	for i, m := range slices.Backward(kept) {
		if m.Type() == message.TypeAI {
			for messages[original].Type() != message.TypeAI {
				original--
			}
			kept[i] = messages[original]
			original--
		}
	}
	return kept, err
}

// Smallest returns the tokens in the smallest request that Fit can make: the
// tools, the system prompt, the question, and the newest group at its shortest.
func Smallest(request llm.Request) int {
	parts := Split(request.Messages)
	request.Messages = nil
	return RequestTokens(request) + Total(parts.Prompt) + Total(parts.Question) + Total(ShortenResults(parts.newestGroup(), MinResult))
}
