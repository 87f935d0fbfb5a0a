package checkpoint

import (
	"context"
	"iter"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Run is l.Graph().Steps from at, under the context l.Attach(ctx), with each
// step saved before it is yielded. It yields the step that Save returns. If a
// step cannot be saved, it yields that error and nothing more runs.
//
// A step that comes with an error is not a checkpoint. It goes through
// SaveFailed instead, which keeps the work that did finish.
func (l *Log[S, U]) Run(ctx context.Context, at graph.Step[S, U]) iter.Seq2[graph.Step[S, U], error] {
	return func(yield func(graph.Step[S, U], error) bool) {
		for step, err := range l.Graph().Steps(l.Attach(ctx), at) {
			if err == nil {
				step, err = l.Save(ctx, step)
			} else {
				step, err = l.SaveFailed(ctx, step, err)
			}
			if !yield(step, err) || err != nil {
				return
			}
		}
	}
}
