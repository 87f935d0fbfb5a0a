package agent

import "example.com/agent-workbook/lessons/01-message-types/solution/message"

// OpenCalls returns the calls that still need an answer: those of the last AI
// message that no tool message after it has answered, in order. If anything but
// tool messages follows that AI message, no call is open, because a server wants
// the answers directly after the calls. OpenCalls changes nothing in history.
func OpenCalls(history []message.BaseMessage) []message.ToolCall {
	// TODO: find the calls at the end of the history that have no tool message.
	return nil
}

// RoundsLeft says how many more rounds of tools the turn at the end of history
// may take, and is never below 0. A turn starts with c.MaxRounds, or with 50 if
// that is 0. Each AI message with calls uses one. The turn begins after the last
// human message, or at the start of a history that has none.
func (c Config) RoundsLeft(history []message.BaseMessage) int {
	// TODO: count the rounds of the current turn against the limit.
	return 0
}
