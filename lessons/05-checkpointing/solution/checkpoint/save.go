package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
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
	if step.Checkpoint != 0 {
		return step, nil
	}
	saved := Checkpoint[S, U]{Writes: step.Writes, Next: step.Next, Memo: step.Memo}
	data, err := json.Marshal(saved)
	if err != nil {
		return l.head, fmt.Errorf("saving a step: %w", err)
	}
	kind := kindStep
	loadBytes := l.loadBytes + len(data)
	if whole := l.encodeAsSnapshot(saved, step.State, loadBytes); whole != nil {
		kind = kindSnapshot
		data = whole
		loadBytes = len(whole) // a load stops at this record
	}
	step.Checkpoint, err = l.journal.advance(ctx, kind, data)
	if err != nil {
		return l.head, err
	}
	l.head = step
	l.head.Writes = nil
	l.loadBytes = loadBytes
	return step, nil
}

// encodeAsSnapshot returns saved with the state in it, or nil if that is not
// worth it. Without a snapshot, a load would decode loadBytes.
func (l *Log[S, U]) encodeAsSnapshot(saved Checkpoint[S, U], state S, loadBytes int) []byte {
	var whole []byte
	size := func() int {
		saved.Snapshot = &state
		whole, _ = json.Marshal(saved) // nil on an error, and then the writes alone will do
		return len(whole)
	}
	if !worthSnapshot(l.loadBytes, loadBytes, size) {
		return nil
	}
	return whole
}

// SaveFailed keeps the writes of a step that failed with cause, as task notes,
// so that their tasks do not run again. It returns cause, and the step with the
// head's Checkpoint.
//
// If a write cannot be kept, it stops there. The step then has only the writes
// before that one, and the error wraps both cause and the new error.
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

// SaveWrite notes that a task of the step in progress has finished, so that it
// does not run again if the step is cut short. With no thread under ctx it does
// nothing. An Executor calls it: lesson 11.
//
// The note is of kindWrite, and holds the update as JSON. Here and in SaveFailed,
// no note is added for a write that is Restored, or that this run has noted.
func SaveWrite[U any](ctx context.Context, write graph.Write[U]) error {
	j := journalOfStep(ctx)
	if j == nil {
		return nil
	}
	return saveWrite(ctx, j, write)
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
