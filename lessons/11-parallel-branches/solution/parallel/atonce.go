package parallel

import "sync"

// AtOnce calls work on every item, with up to limit calls running at a time, and
// returns when all have ended. A limit below 1 counts as 1. Items are taken in
// order, each as soon as there is room. One that is waiting has no goroutine.
//
// Outcome i belongs to item i, whichever call ended first. One call's error does
// not stop the others.
func AtOnce[T, R any](limit int, items []T, work func(T) (R, error)) []Outcome[R] {
	outcomes := make([]Outcome[R], len(items))
	waiting := make(chan int, len(items))
	for i := range items {
		waiting <- i
	}
	close(waiting)
	var workers sync.WaitGroup
	for range min(max(limit, 1), len(items)) {
		workers.Go(func() {
			for i := range waiting {
				outcomes[i].Result, outcomes[i].Err = work(items[i]) // no lock: each call has its own element
			}
		})
	}
	workers.Wait()
	return outcomes
}
