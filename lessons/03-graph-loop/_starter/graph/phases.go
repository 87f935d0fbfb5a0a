package graph

import (
	"context"

	"example.com/agent-workbook/shared/exercise"
)

// Unfinished returns the tasks of s.Next that have no write in s.Done, in order.
// A write belongs to the task whose ID is its Task. It does not change s.
func (s Step[S, U]) Unfinished() []Task {
	// TODO: leave out the tasks that an earlier run finished.
	return nil
}

// RunTasks is the first phase of a step. It runs from's unfinished tasks under
// ctx, all on from.State. The builder's Execute runs them, if there is one.
// Otherwise they go through RunTask one by one, until the first error.
//
// It returns the writes of all the finished tasks, from.Done included, in order
// of task ID. It does so even with an error. It does not change from.
func (g *Graph[S, U]) RunTasks(ctx context.Context, from Step[S, U]) ([]Write[U], error) {
	// TODO: run what is left to do, and return all the work that is finished.
	return nil, exercise.Unsolved("3.6")
}

// Apply is the second phase. It puts each write through g.Reduce, in order, and
// returns the new state. If there are several writes, the builder's Guard, if it
// has one, may refuse them first.
//
// On an error it returns the zero state. The reducer's error is wrapped, and
// names the node that wrote. A panic in the Guard becomes a *PanicError.
func (g *Graph[S, U]) Apply(state S, writes []Write[U]) (_ S, err error) {
	// TODO: make the next state from all of the writes, or from none.
	var none S
	return none, exercise.Unsolved("3.6")
}
