// Package percall gives each of an agent's tool calls a task of its own.
//
// The calls of one reply then run at once. Each result is saved as it comes, so
// a call that has finished never runs again because a sibling failed or paused.
//
// Role: runtime.
package percall

import (
	"context"
	"errors"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
)

// DefaultLimit is a bound that suits tools which mostly wait on a network.
const DefaultLimit = 8

// Split changes the agent that b draws, so that its tools node runs once for
// each open call, up to limit at a time. Call it after anything that adds edges.
func Split(b *chat.Builder, limit int) {
	b.Execute = parallel.Execute[chat.State, chat.Update](limit)
	for _, edges := range b.Edges {
		for i, edge := range edges {
			if slices.Contains(edge.To, agent.ToolsNode) {
				edges[i] = taskPerCall(edge)
			}
		}
	}
	tools := b.Nodes[agent.ToolsNode]
	b.Nodes[agent.ToolsNode] = func(ctx context.Context, state chat.State) (chat.Update, error) {
		call, err := parallel.Input[message.ToolCall](ctx)
		switch {
		case errors.Is(err, parallel.ErrNoInput): // a task saved by an agent that was not split
			return tools(ctx, state)
		case err != nil:
			return chat.Update{}, err
		}
		// The node answers every open call, so show it just this one.
		return tools(ctx, chat.State{Messages: chat.Messages{message.AI("", call)}})
	}
}

// Call returns the tool call that the task under ctx is answering, and false if
// that task is not one that Split made.
func Call(ctx context.Context) (message.ToolCall, bool) {
	running := graph.Running(ctx)
	call, err := parallel.Input[message.ToolCall](ctx)
	return call, err == nil && running[len(running)-1].Node == agent.ToolsNode
}

func taskPerCall(edge chat.Edge) chat.Edge {
	return chat.Edge{To: edge.To, Pick: func(state chat.State, update chat.Update) ([]graph.Task, error) {
		tasks, err := edge.Follow(state, update)
		isTools := func(task graph.Task) bool { return task.Node == agent.ToolsNode }
		if err != nil || !slices.ContainsFunc(tasks, isTools) {
			return tasks, err
		}
		tasks = slices.DeleteFunc(tasks, isTools)
		for _, call := range agent.OpenCalls(state.Messages) {
			task, err := parallel.Send(agent.ToolsNode, call)
			if err != nil {
				return nil, err
			}
			tasks = append(tasks, task)
		}
		return tasks, nil
	}}
}
