package checkpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// advance appends a checkpoint's record, moves the head there as moveTo does, and
// returns the record's Seq.
//
// Every record, a note too, has the Seq after j.last, j.head as its Parent, and
// the present Time. The store gets ctx's values but not its end, and savePatience
// to do the work. If it fails, its error is wrapped and the journal is as it was.
func (j *journal) advance(ctx context.Context, kind string, data []byte) (int64, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.append(ctx, kind, data); err != nil {
		return 0, err
	}
	j.setHead(j.last)
	return j.head, nil
}

// moveTo makes checkpoint the head, and forgets the old head's notes, saved
// writes and visits. It appends nothing.
func (j *journal) moveTo(checkpoint int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.setHead(checkpoint)
}

// note appends a record of this kind, whose Data is a note as JSON. Once the
// store has it, read returns it too.
func (j *journal) note(ctx context.Context, task int, kind string, data json.RawMessage) error {
	encoded, err := json.Marshal(note{Task: task, Data: data})
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.append(ctx, kind, encoded); err != nil {
		return err
	}
	j.remember(noteKey{task, kind}, data)
	if kind == kindWrite {
		if j.saved == nil {
			j.saved = map[int]bool{}
		}
		j.saved[task] = true
	}
	return nil
}

// restore takes in the record of a note that an earlier run appended, so that
// read returns it. It appends nothing, and fails if the record's Data is no note.
func (j *journal) restore(record store.Record) error {
	var n note
	if err := json.Unmarshal(record.Data, &n); err != nil {
		return err
	}
	j.remember(noteKey{n.Task, record.Kind}, n.Data) // Open has not shared j yet, so there is no lock to take
	return nil
}

// read returns the data of the head's notes for one task and kind, oldest first.
func (j *journal) read(task int, kind string) []json.RawMessage {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.notes[noteKey{task, kind}]
}

// hasSavedWrite reports whether note has appended one of kindWrite for this task
// of the head. A restored note does not count: its write may have been refused.
func (j *journal) hasSavedWrite(task int) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.saved[task]
}

// checkpoint returns the head's id.
func (j *journal) checkpoint() int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.head
}

// append never skips a number. After a conflict it would try the same one
// again, so a writer that has lost once cannot write at all.
func (j *journal) append(ctx context.Context, kind string, data []byte) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), savePatience)
	defer cancel()
	now := time.Now().UTC().Truncate(time.Microsecond)
	record := store.Record{Seq: j.last + 1, Parent: j.head, Kind: kind, Time: now, Data: data}
	if err := j.store.Append(ctx, j.thread, record); err != nil {
		return fmt.Errorf("saving thread %q: %w", j.thread, err)
	}
	j.last = record.Seq
	return nil
}

func (j *journal) setHead(checkpoint int64) {
	j.head = checkpoint
	j.notes = nil
	j.saved = nil
	j.visits = nil
}

func (j *journal) remember(key noteKey, data json.RawMessage) {
	if j.notes == nil {
		j.notes = map[noteKey][]json.RawMessage{}
	}
	j.notes[key] = append(j.notes[key], data)
}
