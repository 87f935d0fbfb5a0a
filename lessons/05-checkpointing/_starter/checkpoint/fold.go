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

// WorthSnapshot says whether a new checkpoint should hold the whole state. So
// far a load decodes before bytes. With the new checkpoint it would decode after
// bytes, or size() bytes if that checkpoint held a snapshot.
//
// A snapshot is worth it if size() is at most half of after. But size is slow,
// so it is called only if the bytes have reached another power of two, p, with
// before < p <= after. At any other time the answer is false.
func WorthSnapshot(before, after int, size func() int) bool {
	// TODO: have the bytes reached another power of two? (math/bits can help.)
	// TODO: if so, would a snapshot halve them?
	return false
}
