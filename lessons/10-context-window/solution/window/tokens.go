package window

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Tokens estimates what m costs in a request. Add up the bytes of its text and
// of each call's Name and Args, and put the sum through ForBytes. To that add
// TokensPerItem, and TokensPerImage for each of its Images.
func Tokens(m message.BaseMessage) int {
	size := len(m.Text())
	if reply, ok := m.(message.AIMessage); ok {
		for _, call := range reply.ToolCalls {
			size += len(call.Name) + len(call.Args)
		}
	}
	return ForBytes(size) + TokensPerItem + TokensPerImage*Images(m)
}

// RequestTokens estimates the whole of request: the Total of its messages,
// ToolTokens for each tool, and ForBytes of its Format's Schema if it has one.
func RequestTokens(request llm.Request) int {
	total := Total(request.Messages)
	for _, spec := range request.Tools {
		total += ToolTokens(spec)
	}
	if request.Format != nil {
		total += ForBytes(len(request.Format.Schema))
	}
	return total
}
