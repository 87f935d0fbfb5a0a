package graph

import (
	"cmp"
	"slices"
)

// Link is one arrow in the drawing of a graph.
type Link struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Routed bool   `json:"routed"` // a run may not take it
}

// Links returns the graph's arrows, breadth first from Start.
func (g *Graph[S, U]) Links() []Link {
	var links []Link
	reached := map[string]bool{Start: true}
	for queue := []string{Start}; len(queue) > 0; queue = queue[1:] {
		var leaving []Link
		for _, edge := range g.parts.Edges[queue[0]] {
			for _, to := range edge.To {
				if link := (Link{From: queue[0], To: to, Routed: edge.Pick != nil}); !slices.Contains(leaving, link) {
					leaving = append(leaving, link)
				}
				if !reached[to] {
					reached[to] = true
					queue = append(queue, to)
				}
			}
		}
		slices.SortStableFunc(leaving, func(a, b Link) int { return cmp.Compare(a.To, b.To) })
		links = append(links, leaving...)
	}
	return links
}
