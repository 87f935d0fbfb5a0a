package wire

import (
	"context"
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Reply sends request to the server, under ctx, and returns the first choice
// of its response as an AI message, with its finish reason and its usage.
//
// The message has no id. The response has one, but a server may use it again.
//
// A failure of the call is returned, wrapped or not. A response without choices
// is llm.ErrEmpty, and so is one whose reply is Blank.
func (c *Client) Reply(ctx context.Context, request llm.Request) (message.AIMessage, error) {
	sent, err := c.NewRequest(request)
	if err != nil {
		return message.AIMessage{}, err
	}
	response, err := c.API.CreateChatCompletion(ctx, sent)
	if err != nil {
		return message.AIMessage{}, fmt.Errorf("calling the model: %w", err)
	}
	if len(response.Choices) == 0 {
		return message.AIMessage{}, llm.ErrEmpty
	}
	choice := response.Choices[0]
	reply := FromWire(choice.Message)
	if reply.Blank() {
		return message.AIMessage{}, llm.ErrEmpty
	}
	reply.FinishReason = string(choice.FinishReason)
	reply.Usage = UsageOf(response.Usage)
	return reply, nil
}
