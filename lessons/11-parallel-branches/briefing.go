package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/shared/program"
)

// inOrder, as a limit, leaves the graph with lesson 03's executor.
const inOrder = 0

// findings is both the state and the update of the briefing: a list that grows.
type findings = []string

// seconds is how long each piece of work takes, on the timeline's clock.
var seconds = map[string]int{"Oslo": 4, "Lima": 2, "Perth": 3, "radar": 1, "storms": 2, "report": 1}

// briefing draws a graph with two branches. One looks up three cities. The other
// reads the radar and then looks for storms. A report follows both.
func briefing(c *clock, o options) (*graph.Graph[findings, findings], error) {
	b := graph.New(func(state, update findings) (findings, error) { return slices.Concat(state, update), nil })
	if o.limit != inOrder {
		b.Execute = parallel.Execute[findings, findings](o.limit)
	}
	work := func(ctx context.Context, _ findings, name string) (findings, error) {
		return findings{name}, c.spend(ctx, name, seconds[name])
	}
	b.AddNode("forecast", parallel.Worker(work))
	for _, name := range []string{"radar", "storms", "report"} {
		b.AddNode(name, func(ctx context.Context, state findings) (findings, error) { return work(ctx, state, name) })
	}
	cities := parallel.FanOut[findings, findings]("forecast", func(findings) []string { return []string{"Oslo", "Lima", "Perth"} })
	if _, err := cities.Follow(nil, nil); err != nil { // says more than Compile could of an unsolved edge
		return nil, err
	}
	b.Connect(graph.Start, cities)
	b.AddEdge(graph.Start, "radar")
	b.AddEdge("radar", "storms")
	if o.noJoin {
		b.AddEdge("forecast", "report")
		b.AddEdge("storms", "report")
	} else {
		parallel.Join(b, []string{"forecast", "storms"}, "report")
	}
	return b.Compile()
}

// A bar is one task on a timeline.
type bar struct {
	Step  int    `json:"step"`
	Task  string `json:"task"`
	Start int    `json:"start"`
	End   int    `json:"end"`

	id int // its place in its step
}

// showTimeline runs the briefing, and draws when each task ran.
func showTimeline(ctx context.Context, s *program.Session, o options) error {
	c := &clock{limit: max(o.limit, 1)}
	g, err := briefing(c, o)
	if err != nil {
		return err
	}
	var state findings
	for step, err := range g.Start(nil)(ctx) {
		if err != nil {
			return err
		}
		state = step.State
		c.beginStep(len(step.Next))
	}
	slices.SortFunc(c.bars, func(a, b bar) int { return cmp.Or(a.Step-b.Step, a.id-b.id) })
	s.Emit(map[string][]bar{"timeline": c.bars})

	title := fmt.Sprintf("Up to %d at once", o.limit)
	if o.limit == inOrder {
		title = "In order"
	}
	s.Printf("%s: %d seconds\n", title, c.now)
	const scale = 3 // columns to a second
	for _, b := range c.bars {
		s.Printf("  step %d  %-6s  %s%s%s\n", b.Step, b.Task,
			strings.Repeat("·", scale*b.Start), strings.Repeat("█", scale*(b.End-b.Start)), strings.Repeat("·", scale*(c.now-b.End)))
	}
	s.Printf("  state   %s\n", strings.Join(state, ", "))
	return nil
}
