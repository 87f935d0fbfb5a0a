// Package subgraph runs one graph, the child, inside a task of another.
//
// To the parent, the child's whole run is one task of one step. The child has
// its own state, of its own type, and the parent learns only what the task
// returns.
//
// If the parent's run is saved, the child's is too: it is an ordinary thread
// whose store keeps its records as notes of that task. So when the task runs
// again, after a crash or a pause, the child goes on from where it stopped.
//
// Role: runtime.
package subgraph

import (
	"context"
	"errors"
	"fmt"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

// Result is what a child's run came to.
type Result[S, U any] struct {
	State   S   // its last state
	Updates []U // what its nodes returned, in order, without its input
}

// Child is a child's run that is ready to begin, or to go on.
type Child[S, U any] struct {
	Run     graph.Run[S, U]
	Earlier []graph.Write[U] // of the steps that it took before its task was cut short
}

// Call runs g on input, inside the task that is running under ctx. The name
// tells this child from any other that the same task calls. A task may use
// one name several times in a row, but children that it runs at once each need
// their own.
//
// The child's own failure comes back as it is. A failure of the machinery, such
// as ErrTooDeep, is marked with graph.Halt: no model should be asked to fix it.
func Call[S, U any](ctx context.Context, name string, g *graph.Graph[S, U], input U) (Result[S, U], error) {
	ctx, leave, err := enter(ctx)
	if err != nil {
		return Result[S, U]{}, graph.Halt(err)
	}
	defer leave()
	child, err := Prepare(ctx, numbered(ctx, name), g, input)
	if err != nil {
		return Result[S, U]{}, graph.Halt(err)
	}
	result, err := Collect(ctx, child)
	if cause := context.Cause(ctx); err != nil && errors.Is(cause, ErrTooDeep) {
		return Result[S, U]{}, graph.Halt(cause) // once, and not from every task that it stopped
	}
	return result, err
}

// numbered returns name, or "name#2" when a task uses it for the second time.
// Otherwise that child would find the first one's checkpoints, and be finished.
func numbered(ctx context.Context, name string) string {
	if place, saved := checkpoint.Here(ctx); saved {
		if n := place.Visit(kindChild(name)); n > 1 {
			return numbered(ctx, fmt.Sprintf("%s#%d", name, n))
		}
	}
	return name
}
