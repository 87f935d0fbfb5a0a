package checkpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Place is where one task stands in a thread's log, and its way to keep notes
// there. A task that runs again after a crash or a pause has the same place,
// and finds its notes. Lessons 12, 14 and 15 build on it.
type Place struct {
	Task graph.Task

	journal    *journal
	checkpoint int64
	try        *graph.Task // tells one call of RunTask from the next
}

// Here returns the place of the task that is running under ctx. It reports
// false if there is no such task, or if its run has no thread.
func Here(ctx context.Context) (Place, bool) {
	attached, ok := ctx.Value(journalKey{}).(attachment)
	running := graph.Running(ctx)
	if !ok || len(running) != attached.depth+1 {
		return Place{}, false
	}
	place := attached.journal.place(running[attached.depth])
	place.try, _ = ctx.Value((*graph.Task)(nil)).(*graph.Task)
	return place, true
}

// Key tells this place from all others in its outermost thread. "7.0" is task
// 0 after checkpoint 7.
func (p Place) Key() string {
	key := fmt.Sprintf("%d.%d", p.checkpoint, p.Task.ID)
	if outer := p.journal.within; outer != nil {
		return outer.Key() + "/" + p.journal.thread + "/" + key
	}
	return key
}

// Outermost returns p, or if p's thread runs within another task, the place of
// the task that holds them all.
func (p Place) Outermost() Place {
	for p.journal.within != nil {
		p = *p.journal.within
	}
	return p
}

// ThreadID returns the id of p's thread.
func (p Place) ThreadID() string { return p.journal.thread }

// Visit counts, in memory alone, how often this run of p's task has visited
// name, this time included. A task that runs again counts from 1, whether after
// a pause or because its Executor tried it again: lessons 12 and 14.
func (p Place) Visit(name string) int {
	p.journal.mu.Lock()
	defer p.journal.mu.Unlock()
	visits := p.visits()
	visits[noteKey{p.Task.ID, name}]++
	return visits[noteKey{p.Task.ID, name}]
}

// Mark is for code that tries something again inside one task. Call Mark before
// the first try, and rewind before each later one. That takes back the visits
// made since, so the new try finds the answers and child graphs of the last.
func (p Place) Mark() (rewind func()) {
	p.journal.mu.Lock()
	defer p.journal.mu.Unlock()
	marked := maps.Clone(p.visits())
	return func() {
		p.journal.mu.Lock()
		defer p.journal.mu.Unlock()
		clear(p.visits())
		maps.Copy(p.visits(), marked)
	}
}

// visits returns the counts of this run of p's task. The caller holds the lock.
func (p Place) visits() map[noteKey]int {
	if p.journal.visits == nil {
		p.journal.visits = map[*graph.Task]map[noteKey]int{}
	}
	if p.journal.visits[p.try] == nil {
		p.journal.visits[p.try] = map[noteKey]int{}
	}
	return p.journal.visits[p.try]
}

// Note saves value, as JSON, among the notes of p's task. Like a checkpoint, it
// is saved even if ctx has just ended.
func Note[T any](ctx context.Context, p Place, kind string, value T) error {
	if kind == kindStep || kind == kindSnapshot || kind == kindWrite {
		return fmt.Errorf("a note cannot be of kind %q, which the log uses itself", kind)
	}
	if p.checkpoint != p.journal.checkpoint() {
		return fmt.Errorf("task %s is over, and can add no %s note", p.Key(), kind)
	}
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("saving a %s note: %w", kind, err)
	}
	return p.journal.note(ctx, p.Task.ID, kind, data)
}

// Notes returns the notes of this kind that p's task has, oldest first.
func Notes[T any](p Place, kind string) ([]T, error) {
	saved := p.journal.read(p.Task.ID, kind)
	values := make([]T, len(saved))
	for i, data := range saved {
		if err := json.Unmarshal(data, &values[i]); err != nil {
			return nil, fmt.Errorf("reading a %s note of thread %q: %w", kind, p.ThreadID(), err)
		}
	}
	return values, nil
}

type journalKey struct{}

// attachment is a journal in a context. It counts the tasks that were running
// around its run, so that a graph with no thread, run by one of its nodes, does
// not take the journal for its own.
type attachment struct {
	journal *journal
	depth   int
}

func (j *journal) place(task graph.Task) Place {
	return Place{Task: task, journal: j, checkpoint: j.checkpoint()}
}

// journalOfStep returns the journal of the step in progress under ctx, or nil.
func journalOfStep(ctx context.Context) *journal {
	attached, ok := ctx.Value(journalKey{}).(attachment)
	if !ok || len(graph.Running(ctx)) != attached.depth {
		return nil
	}
	return attached.journal
}
