package subgraph

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
)

// Collect takes child.Run to its end and returns its Result, or its error. The
// state is that of the last step. The updates are those of child.Earlier and then
// those of the run, Restored or not, without the writes from graph.Start.
//
// It hands every step to stream.Forward, also one that comes with an error, so
// that a reader of the parent's run sees the child at work. If Forward fails,
// so does Collect.
func Collect[S, U any](ctx context.Context, child Child[S, U]) (Result[S, U], error) {
	// TODO: range over the run, and forward each step (package stream, lesson 06).
	// TODO: keep the last state, and the updates that the child's nodes made.
	return Result[S, U]{}, exercise.Unsolved("14.1")
}

// Node returns a node that runs g with Call, under this name. The function in
// makes the child's input from the parent's state, and out makes the parent's
// update from the child's result. If the child fails, so does the node, with
// an error that wraps the child's.
func Node[S, U, CS, CU any](name string, g *graph.Graph[CS, CU], in func(S) CU, out func(Result[CS, CU]) U) graph.Node[S, U] {
	return func(ctx context.Context, state S) (U, error) {
		// TODO: translate the state, call the child, and translate its result.
		var none U
		return none, exercise.Unsolved("14.1")
	}
}
