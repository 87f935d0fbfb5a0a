package layer

import (
	"context"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
)

// answerCall returns the update that answers call. The call passes each layer's
// WrapCall, the first layer's first, and ends at runTool. If that chain fails,
// so does answerCall.
//
// The update holds one message, with a new id: the result's ToolMessage. Its
// ToolCallID and Name are those of the model's call, whatever a wrapper did.
// If the result has Data, that is added to savedData under the message's id.
func (s *stack) answerCall(ctx context.Context, call Call) (chat.Update, error) {
	result, err := chainCall(s.layers, runTool)(ctx, call)
	if err != nil {
		return chat.Update{}, err
	}
	answer := result.ToolMessage
	answer.ID = message.NewID() // a cached result has an id, and would replace its older self
	answer.ToolCallID = call.ID
	answer.Name = call.Name
	if result.Data != nil {
		if err := savedData.Add(ctx, resultData{Message: answer.ID, Data: result.Data}); err != nil {
			return chat.Update{}, err
		}
	}
	return chat.Add(answer), nil
}

func chainCall(layers []Layer, handler Handler) Handler {
	for _, l := range slices.Backward(layers) {
		if l.WrapCall == nil {
			continue
		}
		wrap, next := l.WrapCall, handler
		handler = func(ctx context.Context, call Call) (Result, error) {
			return wrap(ctx, call, next)
		}
	}
	return handler
}

// runTool is the end of the chain. A call that is blocked gets a Failure with
// that cause, and no tool runs.
//
// Any other call goes to the Answer of its toolbox, under the context from
// call.begin, and runTool fails if Answer does. The result has Answer's message,
// with the attachment's Images after the text, and the attachment's Data.
func runTool(ctx context.Context, call Call) (Result, error) {
	if call.blocked != nil {
		return call.Failure(call.blocked.Error()), nil
	}
	ctx, attached := call.begin(ctx)
	answer, err := call.tools.box.Answer(ctx, call.ToolCall)
	if err != nil {
		return Result{}, err
	}
	answer.Content = convert.JoinContent(answer.Text(), attached.Images)
	return Result{ToolMessage: answer, Data: attached.Data}, nil
}
