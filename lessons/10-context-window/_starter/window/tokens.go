package window

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Tokens estimates what m costs in a request. Add up the bytes of its text and
// of each call's Name and Args, and put the sum through ForBytes. To that add
// TokensPerItem, and TokensPerImage for each of its Images.
func Tokens(m message.BaseMessage) int {
	// TODO: count all that the model reads of m. The helpers are in sizes.go.
	return 0
}

// RequestTokens estimates the whole of request: the Total of its messages,
// ToolTokens for each tool, and ForBytes of its Format's Schema if it has one.
func RequestTokens(request llm.Request) int {
	// TODO: count the messages, and what is sent beside them.
	return 0
}
