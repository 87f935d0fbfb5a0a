package structured

import (
	"fmt"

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
	var calls []message.ToolCall
	for _, call := range reply.ToolCalls {
		if IsResponse(call) {
			calls = append(calls, call)
		}
	}
	messages := chat.Messages{reply}
	for _, call := range calls {
		answer, err := f.Parse(call.Args)
		switch {
		case len(calls) > 1:
			messages = append(messages, call.Failure("you gave several answers at once. Give exactly one."))
		case call.InvalidArgs != "":
			messages = append(messages, call.Failure(fmt.Sprintf("not a JSON object: %.200s. Answer again.", call.InvalidArgs)))
		case err != nil:
			messages = append(messages, call.Failure(err.Error()+". Answer again."))
		default:
			update := chat.Add(reply, call.Result("Answer accepted."))
			update.StructuredResponse = answer
			return update
		}
	}
	return chat.Add(messages...)
}
