package layer

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/exercise"
)

// answerCall returns the update that answers call. The call passes each layer's
// WrapCall, the first layer's first, and ends at runTool. If that chain fails,
// so does answerCall.
//
// The update holds one message, with a new id: the result's ToolMessage. Its
// ToolCallID and Name are those of the model's call, whatever a wrapper did.
// If the result has Data, that is added to savedData under the message's id.
func (s *stack) answerCall(ctx context.Context, call Call) (chat.Update, error) {
	// TODO: chain the layers' wrappers round runTool, and send call through.
	// TODO: make the result's message fit the call, and save the result's data.
	return chat.Update{}, exercise.Unsolved("16.2")
}

// runTool is the end of the chain. A call that is blocked gets a Failure with
// that cause, and no tool runs.
//
// Any other call goes to the Answer of its toolbox, under the context from
// call.begin, and runTool fails if Answer does. The result has Answer's message,
// with the attachment's Images after the text, and the attachment's Data.
func runTool(ctx context.Context, call Call) (Result, error) {
	// TODO: answer a blocked call without its tool.
	// TODO: have your toolbox answer any other, and add what the tool attached.
	return Result{}, exercise.Unsolved("16.2")
}
