// Package parallel runs the tasks of a step at once, and draws the shapes that
// make it worth doing: a fan-out, a jump and a join.
//
// The loop is still lesson 03's. A step's tasks all read one state, and their
// writes are applied in an order that was fixed before they ran. So running
// them at once changes how long a step takes, and nothing else.
//
// Role: runtime.
package parallel

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/errkind"
)

// ErrTwoWriters means that two tasks of one step overwrote the same field.
var ErrTwoWriters = errkind.New(errkind.Conflict, "two writers of one field")

// ErrNoInput means that a Worker was reached by an edge that sent it nothing.
var ErrNoInput = errkind.New(errkind.NoInput, "this task has no input: lead to its node with FanOut or Send")

// Outcome is how one piece of work ended.
type Outcome[R any] struct {
	Result R
	Err    error
}

// Goto returns an edge that lets a node choose what follows it, by saying so in
// its update. The function tasks reads that choice, which must be among to.
func Goto[S, U any](tasks func(update U) []graph.Task, to ...string) graph.Edge[S, U] {
	return graph.Edge[S, U]{To: to, UpdateOnly: true, Pick: func(_ S, update U) ([]graph.Task, error) { return tasks(update), nil }}
}
