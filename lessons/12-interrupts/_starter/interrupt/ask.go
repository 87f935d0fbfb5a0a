package interrupt

import (
	"context"

	"example.com/agent-workbook/shared/exercise"
)

// Ask returns a person's answer to question. The key tells it from the other
// questions of the same task. A key that comes again is a new question, and
// SlotFor numbers it, so Ask calls SlotFor just once. Questions that a task may
// skip, or that it asks from several goroutines, each need a key of their own.
//
// If its slot holds an answer, Ask returns that. If not, it puts the question in
// the slot and fails with ErrPaused, and the caller must return that error. If
// SlotFor or Put fails, Ask fails with that error, which is no pause.
//
// Every error of Ask, ErrNoThread too, is marked with graph.Halt. Otherwise a
// toolbox would hand it to the model as a failed call, and nobody would be asked.
func Ask[A, Q any](ctx context.Context, key string, question Q) (A, error) {
	// TODO: return the answer, if this question's slot has one.
	// TODO: otherwise leave the question there, and stop the run.
	var none A
	return none, exercise.Unsolved("12.1")
}
