package checkpoint

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
)

// Fold returns the state after the last checkpoint of line, in which each
// checkpoint is the parent of the next.
//
// It starts from the newest Snapshot in line, which holds its own checkpoint's
// writes already, or from the zero state if there is none. Then it puts every
// later write through g.Reduce, in order, and fails if that does.
func Fold[S, U any](g *graph.Graph[S, U], line []Checkpoint[S, U]) (S, error) {
	// TODO: find where to start, and with what state.
	// TODO: reduce the writes that come after that.
	var state S
	return state, exercise.Unsolved("5.2")
}
