package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Log is a thread that is loaded, and that one run writes to.
type Log[S, U any] struct {
	graph     *graph.Graph[S, U]
	journal   *journal
	head      graph.Step[S, U]
	loadBytes int // what loading the head would decode
}

// Graph returns the thread's graph.
func (l *Log[S, U]) Graph() *graph.Graph[S, U] { return l.graph }

// Head returns the newest step, ready to carry on from. It has no Writes, as
// they are old news. In a new thread it is the zero Step.
func (l *Log[S, U]) Head() graph.Step[S, U] { return l.head }

// Attach returns a context through which running tasks can reach this log.
func (l *Log[S, U]) Attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, journalKey{}, attachment{journal: l.journal, depth: len(graph.Running(ctx))})
}

// Save makes step the head: it appends a checkpoint whose parent is the old
// head, and returns step with its Checkpoint set. A step that has one is saved
// already. Save goes on even if ctx has just ended, as the work has been done.
func (l *Log[S, U]) Save(ctx context.Context, step graph.Step[S, U]) (graph.Step[S, U], error) {
	if step.Checkpoint != 0 {
		return step, nil
	}
	saved := Checkpoint[S, U]{Writes: step.Writes, Next: step.Next, Memo: step.Memo}
	data, err := json.Marshal(saved)
	if err != nil {
		return l.head, fmt.Errorf("saving a step: %w", err)
	}
	kind, loadBytes := kindStep, l.loadBytes+len(data)
	var whole []byte
	size := func() int {
		saved.Snapshot = &step.State
		if whole, err = json.Marshal(saved); err != nil {
			return math.MaxInt / 2 // the writes alone will do
		}
		return len(whole)
	}
	if worthSnapshot(l.loadBytes, loadBytes, size) && whole != nil {
		kind, data, loadBytes = kindSnapshot, whole, len(whole)
	}
	if step.Checkpoint, err = l.journal.advance(ctx, kind, data); err != nil {
		return l.head, err
	}
	l.head, l.loadBytes = step, loadBytes
	l.head.Writes = nil
	return step, nil
}

// SaveFailed keeps the writes of a step that failed with cause, as notes, so
// that their tasks do not run again. It returns the step and the error to report.
func (l *Log[S, U]) SaveFailed(ctx context.Context, step graph.Step[S, U], cause error) (graph.Step[S, U], error) {
	step.Checkpoint = l.head.Checkpoint
	for i, write := range step.Writes {
		if err := saveWrite(ctx, l.journal, write); err != nil {
			step.Writes = step.Writes[:i]
			return step, errors.Join(cause, err)
		}
	}
	return step, cause
}

// Branch makes at, an older step of this thread, the head. The next step to be
// saved becomes its child, and so starts a new branch: lesson 13.
func (l *Log[S, U]) Branch(at graph.Step[S, U]) {
	l.head, l.loadBytes = at, 0
	l.journal.moveTo(at.Checkpoint)
}

// Place returns the place of one of the head's tasks, for reading and adding
// to its notes from outside a run: lesson 12.
func (l *Log[S, U]) Place(task graph.Task) Place { return l.journal.place(task) }

// SaveWrite notes that a task of the step in progress has finished, so that it
// does not run again if the step is cut short. With no thread under ctx it does
// nothing. An Executor calls it: lesson 11.
func SaveWrite[U any](ctx context.Context, write graph.Write[U]) error {
	if j := journalOfStep(ctx); j != nil {
		return saveWrite(ctx, j, write)
	}
	return nil
}

func saveWrite[U any](ctx context.Context, j *journal, write graph.Write[U]) error {
	if write.Restored || j.hasSavedWrite(write.Task) {
		return nil
	}
	data, err := json.Marshal(write.Update)
	if err != nil {
		return fmt.Errorf("saving the update from %s: %w", write.Node, err)
	}
	return j.note(ctx, write.Task, kindWrite, data)
}
