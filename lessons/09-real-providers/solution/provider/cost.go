package provider

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Cost returns the tokens that a reply used, its request's included. If the
// server did not say, it guesses one for every four bytes, so that a budget
// still runs out.
func Cost(request llm.Request, reply message.AIMessage) int {
	if reply.Usage.TotalTokens > 0 {
		return reply.Usage.TotalTokens
	}
	size := len(reply.Text()) + len(reply.Reasoning)
	for _, call := range reply.ToolCalls {
		size += len(call.Name) + len(call.Args)
	}
	for _, m := range request.Messages {
		size += len(m.Text())
	}
	return size/4 + 1
}
