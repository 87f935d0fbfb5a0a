package agent

import (
	"context"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/exercise"
)

// CallModel returns the model node. It sends model the conversation and the
// tools, under the node's context, and returns an update that holds only the
// reply, made ready by its Identified method.
//
// The system prompt goes in front of each request, unless it is empty. It never
// enters the state, and the node does not change the state that it is given.
//
// The node fails if the model does. It fails with llm.ErrEmpty if the reply is
// Blank: once saved, that would spoil every later request.
func CallModel(model llm.Model, system string, tools []llm.ToolSpec) chat.Node {
	return func(ctx context.Context, state chat.State) (chat.Update, error) {
		// TODO: send the model the prompt, the conversation and the tools.
		// TODO: refuse an empty reply, and make any other into an update.
		return chat.Update{}, exercise.Unsolved("4.3")
	}
}
