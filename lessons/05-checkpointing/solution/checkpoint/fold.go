package checkpoint

import (
	"fmt"
	"math/bits"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Fold returns the state after the last checkpoint of line, in which each
// checkpoint is the parent of the next.
//
// It starts from the newest Snapshot in line, which holds its own checkpoint's
// writes already, or from the zero state if there is none. Then it puts every
// later write through g.Reduce, in order, and fails if that does.
func Fold[S, U any](g *graph.Graph[S, U], line []Checkpoint[S, U]) (S, error) {
	var state S
	for i := len(line) - 1; i >= 0; i-- {
		if line[i].Snapshot != nil {
			state, line = *line[i].Snapshot, line[i+1:]
			break
		}
	}
	for _, saved := range line {
		for _, write := range saved.Writes {
			var err error
			if state, err = g.Reduce(state, write.Update); err != nil {
				return state, fmt.Errorf("checkpoint %d: %w", saved.ID, err)
			}
		}
	}
	return state, nil
}

// WorthSnapshot says whether a new checkpoint should hold the whole state. So
// far a load decodes before bytes. With the new checkpoint it would decode after
// bytes, or size() bytes if that checkpoint held a snapshot.
//
// A snapshot is worth it if size() is at most half of after. But size is slow,
// so it is called only if the bytes have reached another power of two, p, with
// before < p <= after. At any other time the answer is false.
func WorthSnapshot(before, after int, size func() int) bool {
	doubled := bits.Len(uint(after)) > bits.Len(uint(before))
	return doubled && 2*size() <= after
}
