package conversation

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
)

// AnswerOpenCalls mends a conversation that stopped between a call and its
// result, which a server would refuse from then on. It returns an update with a
// failed tool message for each open call, in order, and true. Their text tells
// the model that the call was cut short. It runs no tool and removes nothing.
//
// If no call is open, it returns false.
func AnswerOpenCalls(state chat.State) (chat.Update, bool) {
	var answers chat.Messages
	for _, call := range agent.OpenCalls(state.Messages) {
		// The tool may have acted just before the stop, so do not claim that it did not.
		answers = append(answers, call.Failure("this call was cancelled before its result was saved"))
	}
	return chat.Add(answers...), len(answers) > 0
}
