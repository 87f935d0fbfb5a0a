package checkpoint

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercise"
)

// Save appends a checkpoint with step's Writes, Next and Memo, and returns step
// with its Checkpoint set. That step, without its Writes, becomes the head. A
// step that has a Checkpoint is saved already, and is returned as it is.
//
// If worthSnapshot says so, the record also holds the state, and is of
// kindSnapshot. Otherwise it is of kindStep, as it is when the state cannot be
// encoded. Save keeps l.loadBytes true, and encodes the state only when asked to.
//
// On an error it returns the old head, which stays the head. Save goes on even
// if ctx has just ended, as the work has been done.
func (l *Log[S, U]) Save(ctx context.Context, step graph.Step[S, U]) (graph.Step[S, U], error) {
	// TODO: turn the step into a record, and move the head only once it is stored.
	return l.head, exercise.Unsolved("5.7")
}

// SaveFailed keeps the writes of a step that failed with cause, as task notes,
// so that their tasks do not run again. It returns cause, and the step with the
// head's Checkpoint.
//
// If a write cannot be kept, it stops there. The step then has only the writes
// before that one, and the error wraps both cause and the new error.
func (l *Log[S, U]) SaveFailed(ctx context.Context, step graph.Step[S, U], cause error) (graph.Step[S, U], error) {
	// TODO: keep the work that did finish.
	return step, exercise.Unsolved("5.7")
}

// SaveWrite notes that a task of the step in progress has finished, so that it
// does not run again if the step is cut short. With no thread under ctx it does
// nothing. An Executor calls it: lesson 11.
//
// The note is of kindWrite, and holds the update as JSON. Here and in SaveFailed,
// no note is added for a write that is Restored, or that this run has noted.
func SaveWrite[U any](ctx context.Context, write graph.Write[U]) error {
	// TODO: keep one write, in the journal that journalOfStep(ctx) finds.
	return exercise.Unsolved("5.7")
}
