package checkpoint

import (
	"fmt"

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
