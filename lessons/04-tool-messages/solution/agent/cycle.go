package agent

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
)

// Route says where to go after the model: to ToolsNode if any call is open,
// whatever else the reply says, and otherwise to graph.End.
func Route(state chat.State) string {
	if len(OpenCalls(state.Messages)) > 0 {
		return ToolsNode
	}
	return graph.End
}

// RunTools returns the tools node. Its update holds one tool message for each
// open call, in the order of the calls, each with an id of its own. It passes
// its context to box.Answer, and fails at once, and only, if that does.
func RunTools(box *tool.Toolbox) chat.Node {
	return func(ctx context.Context, state chat.State) (chat.Update, error) {
		var answers chat.Messages
		for _, call := range OpenCalls(state.Messages) {
			answer, err := box.Answer(ctx, call)
			if err != nil {
				return chat.Update{}, err
			}
			answers = append(answers, answer)
		}
		return chat.Add(answers...), nil
	}
}

// Cycle draws the agent's graph from its two nodes, named ModelNode and
// ToolsNode. A run starts at the model, one router with Route decides what
// follows it, and the tools always lead back to it. The router lists both of its
// choices, ToolsNode and graph.End.
func Cycle(model, tools chat.Node) *chat.Builder {
	b := graph.New(chat.Reduce)
	b.AddNode(ModelNode, model)
	b.AddNode(ToolsNode, tools)
	b.AddEdge(graph.Start, ModelNode)
	b.AddRouter(ModelNode, Route, ToolsNode, graph.End)
	b.AddEdge(ToolsNode, ModelNode)
	return b
}
