package structured

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/exercise"
)

// Attempts counts the model's attempts to answer since the last human message,
// or in all of history if it has none. An attempt is an AI message that calls
// ToolName, however often, or that calls nothing.
func Attempts(history []message.BaseMessage) int {
	// TODO: count the attempts of the current turn.
	return 0
}

// Bounded returns a node that runs node and returns its update or its error,
// with one exception. An update fails if it holds an attempt but has no
// StructuredResponse. If that attempt is the turn's number MaxAttempts, or a
// later one, the node returns an error instead. It wraps ErrNoResponse, and
// quotes the first 200 characters of the text of the update's last message.
//
// It remembers nothing between calls: the state is its only count.
func Bounded(node chat.Node) chat.Node {
	return func(ctx context.Context, state chat.State) (chat.Update, error) {
		// TODO: run node, and give up if that was the turn's last attempt and it failed.
		return chat.Update{}, exercise.Unsolved("7.3")
	}
}
