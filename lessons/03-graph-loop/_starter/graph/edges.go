package graph

import "example.com/agent-workbook/shared/exercise"

// Router returns an edge that leads to the one node that choose names for the
// state, which must be among to, or End.
func Router[S, U any](choose func(S) string, to ...string) Edge[S, U] {
	// TODO: give the edge its To, and a Pick that asks choose.
	return Edge[S, U]{Pick: func(S, U) ([]Task, error) {
		return nil, exercise.Unsolved("3.2")
	}}
}

// Follow returns the tasks that e leads to, in order. Without Pick, that is one
// for each name in To. With Pick, it is the tasks that Pick returns, as they
// are, or Pick's error. Follow does not change the slice that Pick returns.
//
// End is not a node, so it gets no task, and Pick may always name it. If Pick
// names anything else that is not in To, the error wraps ErrUnknownNode.
func (e Edge[S, U]) Follow(state S, update U) ([]Task, error) {
	// TODO: find the tasks, from To or from Pick.
	// TODO: leave End out, and refuse a pick that is not in To.
	return nil, exercise.Unsolved("3.2")
}
