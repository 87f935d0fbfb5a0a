package layer

import (
	"context"
	"iter"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
)

// Input returns the human messages after the last AI or tool message of state:
// those of a new turn, and any earlier ones that got no reply.
func Input(state chat.State) []message.BaseMessage {
	var input []message.BaseMessage
	for _, m := range slices.Backward(state.Messages) {
		if m.Type() == message.TypeAI || m.Type() == message.TypeTool {
			break
		}
		if m.Type() == message.TypeHuman {
			input = append(input, m)
		}
	}
	slices.Reverse(input)
	return input
}

// Refuse returns the update with which BeforeTurn refuses the Input. The turn
// ends, with reason as its answer. The input's text is replaced, so that no later
// turn sends it to the model. The thread's older checkpoints still hold it.
func Refuse(state chat.State, reason string) chat.Update {
	var messages chat.Messages
	for _, m := range Input(state) {
		messages = append(messages, message.Human("(This message was refused.)").WithID(m.MessageID()))
	}
	return chat.Add(append(messages, message.AI(reason))...)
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
	return runHooks(ctx, state, slices.All(s.layers), beforeTurn, endsWithReply)
}

// admit says what follows beforeTurnNode: s.end after a reply, or else the model.
func (s *stack) admit(update chat.Update) []graph.Task {
	if endsWithReply(update.Messages) {
		return []graph.Task{{Node: s.end}}
	}
	return []graph.Task{{Node: agent.ModelNode}}
}

// afterModelHooks is like beforeTurnNode for each AfterModel, but runs the
// innermost first, and never stops early.
func (s *stack) afterModelHooks(ctx context.Context, state chat.State) (chat.Update, error) {
	return runHooks(ctx, state, slices.Backward(s.layers), afterModel, nil)
}

// afterTurnNode is afterModelHooks for each AfterTurn.
func (s *stack) afterTurnNode(ctx context.Context, state chat.State) (chat.Update, error) {
	return runHooks(ctx, state, slices.Backward(s.layers), afterTurn, nil)
}

// runHooks runs one hook of each layer, and returns their updates as one. If
// stop is set, it ends early when stop is true of a hook's messages.
func runHooks(ctx context.Context, state chat.State, layers iter.Seq2[int, Layer], hookOf func(Layer) Hook, stop func([]message.BaseMessage) bool) (chat.Update, error) {
	var all chat.Update
	for _, l := range layers {
		hook := hookOf(l)
		if hook == nil {
			continue
		}
		update, err := hook(ctx, state)
		if err == nil {
			state, err = structured.Reduce(state, update)
		}
		if err != nil {
			return chat.Update{}, blame(l, err)
		}
		all = combine(all, update)
		if stop != nil && stop(update.Messages) {
			break
		}
	}
	return all, nil
}
