package message

import "example.com/agent-workbook/shared/exercise"

// Totals says what happened in a conversation.
type Totals struct {
	Turns    int // human messages
	Replies  int // AI messages
	Calls    int // tool calls in those replies
	Results  int // tool messages, failed ones included
	Failures int // tool messages with IsError set
	Tokens   int // the TotalTokens of all replies
}

// Tally adds up a history of runtime messages. A system message counts
// towards nothing. A value that is none of the four runtime messages, such as
// nil or a pointer to one, is an error.
func Tally(history []BaseMessage) (Totals, error) {
	// TODO: find out which kind each message is, and count it.
	// TODO: refuse a value that is none of the four.
	return Totals{}, exercise.Unsolved("1.4")
}
