package parallel

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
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
		// TODO: run the tasks at once, and save each write as it comes. The
		// function that defers graph.Catch(&err) needs err as a named result.
		// TODO: sort the outcomes into writes and errors.
		return nil, exercise.Unsolved("11.5")
	}
}
