package conversation

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
)

// AnswerOpenCalls fixes a conversation that stopped between a call and its
// result, which a server would refuse from then on. It returns an update with a
// failed tool message for each open call, in order, and true. Each has an id,
// and a text that tells the model that the call was cut short. The update holds
// nothing else: no tool is run, and no message is removed.
//
// If no call is open, it returns false.
func AnswerOpenCalls(state chat.State) (chat.Update, bool) {
	// TODO: find the open calls (package agent, of lesson 04, knows how).
	// TODO: answer each with a failure.
	return chat.Update{}, false
}
