// Package bulletin puts a storm bulletin on the radio, with a person's say.
//
// Role: example.
package bulletin

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Radio is the world outside the graph. Nothing that it does can be undone.
type Radio interface {
	// Book pays for a slot of air time in city, and returns its number.
	Book(ctx context.Context, city string) (slot int, err error)
	// Read reads text out in a slot.
	Read(ctx context.Context, slot int, text string) error
}

// State is the state of the graph. An update is a State too, and replaces it.
type State struct {
	City  string `json:"city"`
	Aired bool   `json:"aired"`
}

// New returns a graph whose one node is Air.
func New(radio Radio) (*graph.Graph[State, State], error) {
	b := graph.New(func(_, update State) (State, error) { return update, nil })
	b.AddNode("air", Air(radio))
	b.AddEdge(graph.Start, "air")
	return b.Compile()
}
