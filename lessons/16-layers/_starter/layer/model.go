package layer

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/exercise"
)

// toolsFor returns the tools of one step: s.fixed, and then those that each
// layer's ToolsFor returns for state, in the order of the list. If a ToolsFor
// fails, so does toolsFor, with that error put through blame.
func (s *stack) toolsFor(ctx context.Context, state chat.State) (toolset, error) {
	// TODO: start from s.fixed, and add what each layer offers for this step.
	return toolset{}, exercise.Unsolved("16.1")
}

// askModel does what the node from agent.CallModel does, through the layers.
//
// The system prompt is s.system and then each layer's Prompt, in the order of
// the list, with a blank line between them. Empty texts are left out. If a Prompt
// fails, nothing is sent, and its error is put through blame.
//
// The request offers tools, and carries state. It passes each layer's WrapModel,
// the first layer's first, and ends at s.model.
func (s *stack) askModel(ctx context.Context, state chat.State, tools toolset) (chat.Update, error) {
	// TODO: put this step's system prompt together.
	// TODO: chain the layers' wrappers round s.model.
	// TODO: have your agent.CallModel ask that chain.
	return chat.Update{}, exercise.Unsolved("16.1")
}
