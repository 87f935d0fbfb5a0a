package parallel

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
)

// OneWriter returns a Guard for a graph.Builder. The function overwritten lists
// the fields that an update replaces, each once, and leaves out those that it
// only adds to.
//
// The guard refuses a step in which two writes overwrite one field, even with
// equal values, and even if both come from one node. Its error wraps
// ErrTwoWriters, and names the field and both nodes.
func OneWriter[U any](overwritten func(U) []string) func([]graph.Write[U]) error {
	return func(writes []graph.Write[U]) error {
		// TODO: find a field that two of these writes overwrite.
		return exercise.Unsolved("11.2")
	}
}
