package conversation

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
)

// AnswerOpenCalls fixes a conversation that stopped between a call and its
// result, which a server would refuse from then on. It returns an update with a
// failed tool message for each open call, in order, and true. Each has an id,
// and a text that tells the model that the call was cut short. The update holds
// nothing else: no tool is run, and no message is removed.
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
