package parallel

import "example.com/agent-workbook/shared/exercise"

// AtOnce calls work on every item, with up to limit calls running at a time, and
// returns when all have ended. A limit below 1 counts as 1. Items are taken in
// order, each as soon as there is room. One that is waiting has no goroutine.
//
// Outcome i belongs to item i, whichever call ended first. One call's error does
// not stop the others.
func AtOnce[T, R any](limit int, items []T, work func(T) (R, error)) []Outcome[R] {
	// TODO: run the calls on a bounded number of goroutines. You will want package sync.
	// TODO: give each item its outcome, and wait for them all.
	return []Outcome[R]{{Err: exercise.Unsolved("11.1")}}
}
