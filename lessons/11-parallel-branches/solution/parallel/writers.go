package parallel

import (
	"fmt"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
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
		writers := map[string]string{}
		for _, write := range writes {
			for _, field := range overwritten(write.Update) {
				if first, taken := writers[field]; taken {
					return fmt.Errorf("%w: %s and %s both set %q in one step, so let only one of them, or have the reducer combine them",
						ErrTwoWriters, first, write.Node, field)
				}
				writers[field] = write.Node
			}
		}
		return nil
	}
}
