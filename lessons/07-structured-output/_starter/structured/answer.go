package structured

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
)

// AnswerCalls returns the model node's update: reply, and after it a tool
// message for each of its calls of ToolName, in order. Every message has an id.
// Calls of other tools stay open, for the tools node.
//
// If there is one such call and f.Parse accepts its Args, the call gets a Result
// with some text, and the update's StructuredResponse is what Parse returned.
//
// Otherwise StructuredResponse is nil, and each such call gets a Failure that
// says why: Parse's error, the call's InvalidArgs, or that there were several.
func (f Format) AnswerCalls(reply message.AIMessage) chat.Update {
	// TODO: find the calls that give an answer. IsResponse knows them.
	// TODO: accept one good answer, and send anything else back.
	return chat.Update{}
}
