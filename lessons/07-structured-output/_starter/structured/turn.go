package structured

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
)

// TODO: a first turn works, but a second can end with the answer of the first.
// TODO: a reply that both answers and calls a tool leaves that call open.

// Reduce is chat.Reduce with one more rule. An update that holds a human message
// begins a turn, so the state loses its StructuredResponse, unless that same
// update brings a new one.
func Reduce(state chat.State, update chat.Update) (chat.State, error) {
	return chat.Reduce(state, update)
}

// AfterModel goes to the tools while any call is open, even if the turn has its
// answer. Otherwise it does what AfterTools does.
func AfterModel(state chat.State) string {
	if state.StructuredResponse != nil {
		return graph.End
	}
	if len(agent.OpenCalls(state.Messages)) > 0 {
		return agent.ToolsNode
	}
	return agent.ModelNode
}

// AfterTools ends the turn if it has its answer, and otherwise goes to the
// model. It must not look at open calls: from lesson 11 on, it is asked once for
// each call, and sees only that call's result.
func AfterTools(state chat.State) string {
	if state.StructuredResponse != nil {
		return graph.End
	}
	return agent.ModelNode
}
