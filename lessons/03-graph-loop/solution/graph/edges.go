package graph

import (
	"fmt"
	"slices"
)

// Router returns an edge that leads to the one node that choose names for the
// state, which must be among to, or End.
func Router[S, U any](choose func(S) string, to ...string) Edge[S, U] {
	return Edge[S, U]{To: to, Pick: func(state S, _ U) ([]Task, error) {
		return []Task{{Node: choose(state)}}, nil
	}}
}

// Follow returns the tasks that e leads to, in order. Without Pick, that is one
// for each name in To. With Pick, it is the tasks that Pick returns, as they
// are, or Pick's error. Follow does not change the slice that Pick returns.
//
// End is not a node, so it gets no task, and Pick may always name it. If Pick
// names anything else that is not in To, the error wraps ErrUnknownNode.
func (e Edge[S, U]) Follow(state S, update U) ([]Task, error) {
	var tasks []Task
	if e.Pick == nil {
		for _, to := range e.To {
			if to != End {
				tasks = append(tasks, Task{Node: to})
			}
		}
		return tasks, nil
	}
	picked, err := e.Pick(state, update)
	if err != nil {
		return nil, err
	}
	for _, task := range picked {
		if task.Node == End {
			continue
		}
		if !slices.Contains(e.To, task.Node) {
			return nil, fmt.Errorf("%w: picked %q, but the edge leads only to %q", ErrUnknownNode, task.Node, e.To)
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}
