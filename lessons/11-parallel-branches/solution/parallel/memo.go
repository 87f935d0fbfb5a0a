package parallel

import (
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/stepmemo"
)

// Join makes to run once every node of from has run, in one step or over many.
// If one of them never runs, nor does to. New input empties the join.
//
// Who has arrived is kept in the step's Memo and not in a variable, so it is
// saved with each checkpoint, and two runs of one graph do not mix. The Memo is
// a JSON object. A join uses one key of it, and leaves the others as they are.
func Join[S, U any](b *graph.Builder[S, U], from []string, to string) {
	from = slices.Compact(slices.Sorted(slices.Values(from)))
	for _, node := range from {
		// This edge is never taken. It shows the join to Check and in drawings.
		b.Connect(node, Goto[S](func(U) []graph.Task { return nil }, to))
	}
	key := fmt.Sprintf("%s after %v", to, from)
	b.After = append(b.After, func(step graph.Step[S, U]) (graph.Step[S, U], error) {
		before, err := stepmemo.Get[[]string](step.Memo, key)
		if err != nil {
			return step, fmt.Errorf("reading the join before %s: %w", to, err)
		}
		writes := step.Writes
		if n := len(writes); n > 0 && writes[n-1].Node == graph.Start {
			before, writes = nil, writes[n-1:] // new input: the work that it keeps is no arrival
		}
		arrived, fire := Arrive(from, before, writes)
		if fire && len(from) > 0 && to != graph.End {
			step.Next = append(step.Next, graph.Task{Node: to})
		}
		if len(arrived) == 0 {
			step.Memo, err = stepmemo.Delete(step.Memo, key)
		} else {
			step.Memo, err = stepmemo.Set(step.Memo, key, arrived)
		}
		return step, err
	})
}
