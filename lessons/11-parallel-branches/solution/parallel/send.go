package parallel

import (
	"context"
	"encoding/json"
	"fmt"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Send returns a task that runs node with an input of its own. The input is
// kept as JSON, so that a task that is still waiting can be saved.
func Send[I any](node string, input I) (graph.Task, error) {
	data, err := json.Marshal(input)
	if err != nil {
		return graph.Task{}, fmt.Errorf("sending to %s: %w", node, err)
	}
	return graph.Task{Node: node, Input: data}, nil
}

// Input returns what Send gave the task that is running under ctx. It fails with
// ErrNoInput if that was nothing.
func Input[I any](ctx context.Context) (I, error) {
	var input I
	running := graph.Running(ctx)
	if len(running) == 0 || running[len(running)-1].Input == nil {
		return input, ErrNoInput
	}
	if err := json.Unmarshal(running[len(running)-1].Input, &input); err != nil {
		return input, fmt.Errorf("reading this task's input: %w", err)
	}
	return input, nil
}
