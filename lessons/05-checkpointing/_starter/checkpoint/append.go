package checkpoint

import (
	"context"
	"encoding/json"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/exercise"
)

// advance appends a checkpoint's record, moves the head there as moveTo does, and
// returns the record's Seq.
//
// Every record, a note too, has the Seq after j.last, j.head as its Parent, and
// the present Time. The store gets ctx's values but not its end, and savePatience
// to do the work. If it fails, its error is wrapped and the journal is as it was.
func (j *journal) advance(ctx context.Context, kind string, data []byte) (int64, error) {
	// TODO: append the record, and make it the head.
	return 0, exercise.Unsolved("5.9")
}

// moveTo makes checkpoint the head, and forgets the old head's notes, saved
// writes and visits. It appends nothing.
func (j *journal) moveTo(checkpoint int64) {
	// TODO: start afresh at this checkpoint.
}

// note appends a record of this kind, whose Data is a note as JSON. Once the
// store has it, read returns it too.
func (j *journal) note(ctx context.Context, task int, kind string, data json.RawMessage) error {
	// TODO: append the note, and remember it. Tasks call this at the same time.
	return exercise.Unsolved("5.9")
}

// restore takes in the record of a note that an earlier run appended, so that
// read returns it. It appends nothing, and fails if the record's Data is no note.
func (j *journal) restore(record store.Record) error {
	// TODO: remember the note.
	return exercise.Unsolved("5.9")
}

// read returns the data of the head's notes for one task and kind, oldest first.
func (j *journal) read(task int, kind string) []json.RawMessage {
	// TODO: answer from memory.
	return nil
}

// hasSavedWrite reports whether note has appended one of kindWrite for this task
// of the head. A restored note does not count: its write may have been refused.
func (j *journal) hasSavedWrite(task int) bool {
	// TODO: answer from memory.
	return false
}

// checkpoint returns the head's id.
func (j *journal) checkpoint() int64 {
	// TODO: answer from memory.
	return 0
}
