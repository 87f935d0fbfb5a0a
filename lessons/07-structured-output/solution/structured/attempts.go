package structured

import (
	"context"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
)

// Attempts counts the model's attempts to answer since the last human message,
// or in all of history if it has none. An attempt is an AI message that calls
// ToolName, however often, or that calls nothing.
func Attempts(history []message.BaseMessage) int {
	attempts := 0
	for _, m := range slices.Backward(history) {
		switch m := m.(type) {
		case message.HumanMessage:
			return attempts
		case message.AIMessage:
			if len(m.ToolCalls) == 0 || slices.ContainsFunc(m.ToolCalls, IsResponse) {
				attempts++
			}
		}
	}
	return attempts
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
		update, err := node(ctx, state)
		if err != nil {
			return chat.Update{}, err
		}
		failed := update.StructuredResponse == nil && Attempts(update.Messages) > 0
		if attempts := Attempts(state.Messages) + 1; failed && attempts >= MaxAttempts {
			last := update.Messages[len(update.Messages)-1]
			return chat.Update{}, fmt.Errorf("%w in %d attempts: ask again, or try another model\nthe last ended with %.200q",
				ErrNoResponse, attempts, last.Text())
		}
		return update, nil
	}
}
