package graph

import (
	"context"
	"iter"
)

// Run is a run that has not begun. Ranging over what it returns does the
// work, and ranging again does it again. Later lessons make, wrap and read runs.
type Run[S, U any] func(ctx context.Context) iter.Seq2[Step[S, U], error]

// Start returns the run that applies input to an empty state and follows the
// edges from Start.
func (g *Graph[S, U]) Start(input U) Run[S, U] {
	return func(ctx context.Context) iter.Seq2[Step[S, U], error] {
		first, err := g.Inject(Step[S, U]{}, Start, input)
		if err != nil {
			return Fail[S, U](err)
		}
		return g.Steps(ctx, first)
	}
}

// Fail returns the steps of a run that failed before its first one.
func Fail[S, U any](err error) iter.Seq2[Step[S, U], error] {
	return func(yield func(Step[S, U], error) bool) { yield(Step[S, U]{}, err) }
}

// Final takes r to its end and returns the last state, even with an error.
func (r Run[S, U]) Final(ctx context.Context) (S, error) {
	var state S
	for step, err := range r(ctx) {
		state = step.State
		if err != nil {
			return state, err
		}
	}
	return state, nil
}
