package layer

import (
	"context"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/shared/exercise"
)

// Input returns the human messages after the last AI or tool message of state:
// those of a new turn, and any earlier ones that got no reply.
func Input(state chat.State) []message.BaseMessage {
	// TODO: find the human messages that have no reply yet.
	return nil
}

// Refuse returns the update with which BeforeTurn refuses the Input. The turn
// ends, with reason as its answer. The input's text is replaced, so that no later
// turn sends it to the model. The thread's older checkpoints still hold it.
func Refuse(state chat.State, reason string) chat.Update {
	// TODO: replace the input, and answer it.
	return chat.Update{}
}

func beforeTurn(l Layer) Hook { return l.BeforeTurn }
func afterModel(l Layer) Hook { return l.AfterModel }
func afterTurn(l Layer) Hook  { return l.AfterTurn }

func (s *stack) has(hookOf func(Layer) Hook) bool {
	return slices.ContainsFunc(s.layers, func(l Layer) bool { return hookOf(l) != nil })
}

// beforeTurnNode runs each BeforeTurn, outermost first, until one ends its
// messages with a reply. Each sees the updates before it, and all are returned as
// one. A hook's error, or the reducer's for its update, is put through blame.
func (s *stack) beforeTurnNode(ctx context.Context, state chat.State) (chat.Update, error) {
	// TODO: run the hooks on the way in.
	return chat.Update{}, exercise.Unsolved("16.6")
}

// admit says what follows beforeTurnNode: s.end after a reply, or else the model.
func (s *stack) admit(update chat.Update) []graph.Task {
	// TODO: end the turn if a hook has answered it.
	return []graph.Task{{Node: agent.ModelNode}}
}

// afterModelHooks is like beforeTurnNode for each AfterModel, but runs the
// innermost first, and never stops early.
func (s *stack) afterModelHooks(ctx context.Context, state chat.State) (chat.Update, error) {
	// TODO: run the hooks on the way out.
	return chat.Update{}, exercise.Unsolved("16.6")
}

// afterTurnNode is afterModelHooks for each AfterTurn.
func (s *stack) afterTurnNode(ctx context.Context, state chat.State) (chat.Update, error) {
	// TODO: run the hooks on the way out.
	return chat.Update{}, exercise.Unsolved("16.6")
}
