package graph

import "example.com/agent-workbook/shared/exercise"

// Plan is the third phase. Given the writes that followed from, and the state
// that they made, it returns the new step: those Writes, that State, from's
// Memo, and in Next the tasks that the writers' edges lead to.
//
//   - A Pick sees from.State with only its own node's write applied. That costs
//     a call of the reducer, which Plan spares if there is just one write, or if
//     the edge has no Pick or is UpdateOnly.
//   - Then each of the builder's After functions, in order, may change the step.
//   - Last, Next is put in order. The tasks without an Input come first, sorted
//     by node, each node once. Those with an Input follow, all of them, in the
//     order that they were found. Each task's ID is its index.
//
// An error from the reducer, an edge or an After function is passed on, and a
// panic becomes a *PanicError. Even then the result has its Writes.
func (g *Graph[S, U]) Plan(from Step[S, U], writes []Write[U], state S) (Step[S, U], error) {
	// TODO: make the new step, with a Next that does not depend on the order of the edges.
	return Step[S, U]{}, exercise.Unsolved("3.7")
}

// Inject returns the step that would follow at if node, which may be Start, had
// returned update. Its Writes are at.Done and then the new one. They were not made
// in one step, so the Guard is not asked about them.
//
// It plans as Plan does, but follows only node's edges, and a Pick sees the whole
// new state. The After functions see all the Writes. It fails if the reducer or
// the planning does, and with ErrUnknownNode if the graph has no such node.
func (g *Graph[S, U]) Inject(at Step[S, U], node string, update U) (Step[S, U], error) {
	// TODO: add the update, and plan. Share what you can with Plan.
	return Step[S, U]{}, exercise.Unsolved("3.7")
}
