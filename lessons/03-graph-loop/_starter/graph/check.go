package graph

import (
	"fmt"
	"maps"
	"slices"
)

// Check finds the mistakes that show in a graph's drawing, before any node has
// run. It returns an error that wraps ErrInvalid, and names the node at fault
// if there is one, unless all of these hold:
//
//   - Some edge leaves Start.
//   - Every edge leaves a node or Start, and leads to nodes or End. A router is
//     an edge too.
//   - Every node can be reached from Start. A router can reach all of its To.
//
// Cycles are allowed. So is a node with no edge after it: the run ends there.
func (b *Builder[S, U]) Check() error {
	// TODO: this accepts two kinds of broken graph. In one, a run fails halfway.
	// In the other, some nodes can never run. Find both faults.
	if len(b.Edges[Start]) == 0 {
		return fmt.Errorf("%w: no edge leaves Start, so nothing would run", ErrInvalid)
	}
	sources := slices.Sorted(maps.Keys(b.Edges))
	for _, from := range sources {
		if from != Start && b.Nodes[from] == nil {
			return fmt.Errorf("%w: an edge leaves %q, which is not a node", ErrInvalid, from)
		}
		for _, edge := range b.Edges[from] {
			for _, to := range edge.To {
				if edge.Pick == nil && to != End && b.Nodes[to] == nil {
					return fmt.Errorf("%w: an edge leads from %q to %q, which is not a node", ErrInvalid, from, to)
				}
			}
		}
	}

	// The queue holds the names whose edges are still to be followed.
	reached := map[string]bool{}
	for queue := sources; len(queue) > 0; queue = queue[1:] {
		for _, edge := range b.Edges[queue[0]] {
			for _, to := range edge.To {
				if !reached[to] {
					reached[to] = true
					queue = append(queue, to)
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Nodes)) {
		if !reached[name] {
			return fmt.Errorf("%w: no path from Start reaches %q", ErrInvalid, name)
		}
	}
	return nil
}
