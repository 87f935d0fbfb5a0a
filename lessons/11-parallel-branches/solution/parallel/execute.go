package parallel

import (
	"context"
	"errors"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

// Execute returns an Executor that runs a step's tasks with g.RunTask, up to
// limit at a time.
//
// As soon as a task finishes, its write goes to checkpoint.SaveWrite, so that a
// crash in the middle of the step does not lose it. If that fails, the task has.
//
// A failed task does not stop or cancel the others. The executor waits for all,
// and returns the writes of those that finished, in task order, and the errors
// of all that did not, joined.
func Execute[S, U any](limit int) graph.Executor[S, U] {
	return func(ctx context.Context, g *graph.Graph[S, U], state S, tasks []graph.Task) ([]graph.Write[U], error) {
		outcomes := AtOnce(limit, tasks, func(task graph.Task) (graph.Write[U], error) {
			write, err := g.RunTask(ctx, state, task)
			if err != nil || len(tasks) == 1 { // a lone task's write is about to be saved with its step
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
		return writes, errors.Join(failures...)
	}
}
