package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Limit is the most steps that one run may take.
func (g *Graph[S, U]) Limit() int { return g.limit }

// RunTasks is the first phase of a step: it runs from.Next on from.State. It
// returns the writes of the tasks that finished, even with an error.
func (g *Graph[S, U]) RunTasks(ctx context.Context, from Step[S, U]) ([]Write[U], error) {
	execute := g.parts.Execute
	if execute == nil {
		execute = oneByOne[S, U]
	}
	writes, err := execute(ctx, g, from.State, from.Unfinished())
	if len(from.Done) > 0 {
		writes = slices.Concat(from.Done, writes)
		slices.SortFunc(writes, func(a, b Write[U]) int { return cmp.Compare(a.Task, b.Task) })
	}
	return writes, err
}

// Apply is the second phase: it reduces each write into state, in order.
func (g *Graph[S, U]) Apply(state S, writes []Write[U]) (_ S, err error) {
	defer Catch(&err)
	var none S
	if g.parts.Guard != nil && len(writes) > 1 {
		if err := g.parts.Guard(writes); err != nil {
			return none, err
		}
	}
	for _, write := range writes {
		if state, err = g.Reduce(state, write.Update); err != nil {
			return none, fmt.Errorf("applying the update from %s: %w", write.Node, err)
		}
	}
	return state, nil
}

// Plan is the third phase: it follows the edges of the nodes that wrote, and
// returns the new step, whole. Even with an error the result has its Writes.
func (g *Graph[S, U]) Plan(from Step[S, U], writes []Write[U], state S) (Step[S, U], error) {
	return g.plan(from, writes, writes, state)
}

// plan follows the edges of just the leading writes.
func (g *Graph[S, U]) plan(from Step[S, U], writes, leading []Write[U], state S) (step Step[S, U], err error) {
	defer Catch(&err)
	step = Step[S, U]{Writes: writes, State: state, Memo: from.Memo}
	for _, write := range leading {
		for _, edge := range g.parts.Edges[write.Node] {
			// A router sees its own node's write, and not a sibling's.
			seen := state
			if edge.Pick != nil && !edge.UpdateOnly && len(leading) > 1 {
				if seen, err = g.Reduce(from.State, write.Update); err != nil {
					return step, fmt.Errorf("applying the update from %s: %w", write.Node, err)
				}
			}
			tasks, err := edge.Follow(seen, write.Update)
			if err != nil {
				return step, fmt.Errorf("following an edge from %s: %w", write.Node, err)
			}
			if step.Next == nil {
				step.Next = slices.Clip(tasks)
			} else {
				step.Next = append(step.Next, tasks...)
			}
		}
	}
	for _, after := range g.parts.After {
		changed, err := after(step)
		if err != nil {
			return step, err
		}
		step = changed
	}
	step.Next = inOrder(step.Next)
	return step, nil
}

// Reduce runs the graph's reducer, with a panic as an error.
func (g *Graph[S, U]) Reduce(state S, update U) (_ S, err error) {
	defer Catch(&err)
	return g.parts.Reduce(state, update)
}

// inOrder fixes a step's order before it runs, so that no result depends on
// timing: each named node once, by name, and then the tasks that have an input.
func inOrder(tasks []Task) []Task {
	if len(tasks) == 0 || len(tasks) == 1 && tasks[0].ID == 0 {
		return tasks
	}
	var named, sent []Task
	for _, task := range tasks {
		if task.Input == nil {
			named = append(named, task)
		} else {
			sent = append(sent, task)
		}
	}
	slices.SortFunc(named, func(a, b Task) int { return cmp.Compare(a.Node, b.Node) })
	named = slices.CompactFunc(named, func(a, b Task) bool { return a.Node == b.Node })
	ordered := slices.Concat(named, sent)
	for i := range ordered {
		ordered[i].ID = i
	}
	return ordered
}
