package wire

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/exercise"
)

// Reply sends request to the server, under ctx, and returns the first choice
// of its response as an AI message, with its finish reason and its usage.
//
// The message has no id. The response has one, but a server may use it again.
//
// A failure of the call is returned, wrapped or not. A response without choices
// is llm.ErrEmpty, and so is one whose reply is Blank.
func (c *Client) Reply(ctx context.Context, request llm.Request) (message.AIMessage, error) {
	// TODO: build the request with c.NewRequest, and send it with c.API.
	// TODO: turn the response into an AI message.
	return message.AIMessage{}, exercise.Unsolved("2.4")
}
