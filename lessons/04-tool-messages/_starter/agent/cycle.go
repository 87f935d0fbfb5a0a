package agent

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/exercise"
)

// Route says where to go after the model: to ToolsNode if any call is open,
// whatever else the reply says, and otherwise to graph.End.
func Route(state chat.State) string {
	// TODO: choose between ToolsNode and graph.End, with the given OpenCalls.
	return graph.End
}

// RunTools returns the tools node. Its update holds one tool message for each
// open call, in the order of the calls, each with an id of its own. It passes
// its context to box.Answer, and fails at once, and only, if that does.
func RunTools(box *tool.Toolbox) chat.Node {
	return func(ctx context.Context, state chat.State) (chat.Update, error) {
		// TODO: answer each open call, and return the answers as one update.
		return chat.Update{}, exercise.Unsolved("4.4")
	}
}

// Cycle draws the agent's graph from its two nodes, named ModelNode and
// ToolsNode. A run starts at the model, one router with Route decides what
// follows it, and the tools always lead back to it. The router lists both of its
// choices, ToolsNode and graph.End.
func Cycle(model, tools chat.Node) *chat.Builder {
	b := graph.New(chat.Reduce)
	// TODO: put the two nodes, their edges and the router in place of these lines.
	b.AddNode("unsolved", func(context.Context, chat.State) (chat.Update, error) {
		return chat.Update{}, exercise.Unsolved("4.4")
	})
	b.AddEdge(graph.Start, "unsolved")
	return b
}
