package agent

import (
	"cmp"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// OpenCalls returns the calls that still need an answer: those of the last AI
// message that no tool message after it has answered, in order. If anything but
// tool messages follows that AI message, no call is open, because a server wants
// the answers directly after the calls. OpenCalls changes nothing in history.
func OpenCalls(history []message.BaseMessage) []message.ToolCall {
	answered := map[string]bool{}
	for _, m := range slices.Backward(history) {
		switch m := m.(type) {
		case message.ToolMessage:
			answered[m.ToolCallID] = true
		case message.AIMessage:
			var open []message.ToolCall
			for _, call := range m.ToolCalls {
				if !answered[call.ID] {
					open = append(open, call)
				}
			}
			return open
		default:
			return nil
		}
	}
	return nil
}

// RoundsLeft says how many more rounds of tools the turn at the end of history
// may take, and is never below 0. A turn starts with c.MaxRounds, or with 50 if
// that is 0. Each AI message with calls uses one. The turn begins after the last
// human message, or at the start of a history that has none.
func (c Config) RoundsLeft(history []message.BaseMessage) int {
	left := cmp.Or(c.MaxRounds, 50)
	for _, m := range slices.Backward(history) {
		if m.Type() == message.TypeHuman {
			break
		}
		if reply, ok := m.(message.AIMessage); ok && len(reply.ToolCalls) > 0 {
			left--
		}
	}
	return max(left, 0)
}
