package message

import "fmt"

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
	var totals Totals
	for i, m := range history {
		switch m := m.(type) {
		case HumanMessage:
			totals.Turns++
		case AIMessage:
			totals.Replies++
			totals.Calls += len(m.ToolCalls)
			totals.Tokens += m.Usage.TotalTokens
		case ToolMessage:
			totals.Results++
			if m.IsError {
				totals.Failures++
			}
		case SystemMessage:
		default:
			return Totals{}, fmt.Errorf("message %d is a %T, not a runtime message", i+1, m)
		}
	}
	return totals, nil
}
