package parallel

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

// Execute returns an Executor that runs a step's tasks with g.RunTask, up to
// limit at a time.
//
// As soon as a task finishes, its write goes to checkpoint.SaveWrite, so that a
// crash in the middle of the step does not lose it. If that fails or panics, the
// task has failed. A lone task's write is not saved: its checkpoint comes next.
//
// A failed task does not stop or cancel the others. The executor waits for all.
// It returns the writes of those that finished, in task order, and the errors of
// all that did not, put together by Combine.
func Execute[S, U any](limit int) graph.Executor[S, U] {
	return func(ctx context.Context, g *graph.Graph[S, U], state S, tasks []graph.Task) ([]graph.Write[U], error) {
		outcomes := AtOnce(limit, tasks, func(task graph.Task) (_ graph.Write[U], err error) {
			defer graph.Catch(&err) // no caller can recover a panic on this goroutine
			write, err := g.RunTask(ctx, state, task)
			if err != nil || len(tasks) == 1 {
				return write, err
			}
			return write, checkpoint.SaveWrite(ctx, write)
		})
		var writes []graph.Write[U]
		var failures []error
		for _, outcome := range outcomes {
			if outcome.Err != nil {
				failures = append(failures, outcome.Err)
			} else {
				writes = append(writes, outcome.Result)
			}
		}
		return writes, Combine(failures...)
	}
}
