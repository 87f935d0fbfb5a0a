package percall

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/shared/exercise"
)

// Split changes the agent that b draws, so that its tools node runs once for
// each open call, up to limit at a time. Call it after anything that adds edges.
//
// When an edge picks agent.ToolsNode, it leads instead to one task of that node
// for each of agent.OpenCalls, in order, with the call as its input. Its other
// tasks and its errors stay, and so does an edge that cannot lead to that node.
//
// The tools node that b has already does the work. It sees the thread's state, as
// if the model's last reply had made only this task's call. A task with no input
// was saved before the agent was split, and answers every open call. A call that
// cannot be sent or read as an input is an error.
func Split(b *chat.Builder, limit int) {
	// TODO: turn one task for all of a reply's calls into a task for each call.
	// You may change any field of b.
	b.Nodes[agent.ToolsNode] = func(context.Context, chat.State) (chat.Update, error) {
		return chat.Update{}, exercise.Unsolved("11.6")
	}
}

// Call returns the tool call that the task under ctx is answering, and false if
// that task is not one that Split made.
func Call(ctx context.Context) (message.ToolCall, bool) {
	// TODO: find the call, if this is a task that Split made.
	return message.ToolCall{}, false
}
