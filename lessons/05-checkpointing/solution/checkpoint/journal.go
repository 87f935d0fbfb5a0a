package checkpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// kindWrite is the note that holds a finished task's update.
const kindWrite = "write"

// savePatience bounds a save, which does not end with the run's context.
const savePatience = 30 * time.Second

// journal is the writing end of a log. It has no type parameters, so a task
// can reach it without knowing its graph's types. Tasks share it.
type journal struct {
	store  store.Store
	thread string
	within *Place

	mu    sync.Mutex
	last  int64 // the Seq of the newest record
	head  int64 // the checkpoint that the next record follows
	notes map[noteKey][]json.RawMessage
	saved map[int]bool // the tasks whose writes this run has noted

	visits map[*graph.Task]map[noteKey]int // by Place.try
}

type noteKey struct {
	task int
	kind string
}

// note is the Data of a note's record.
type note struct {
	Task int             `json:"task"`
	Data json.RawMessage `json:"data"`
}

// advance appends a checkpoint, which makes all notes so far old.
func (j *journal) advance(ctx context.Context, kind string, data []byte) (int64, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.append(ctx, kind, data); err != nil {
		return 0, err
	}
	j.head, j.notes, j.saved, j.visits = j.last, nil, nil, nil
	return j.head, nil
}

func (j *journal) moveTo(checkpoint int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.head, j.notes, j.saved, j.visits = checkpoint, nil, nil, nil
}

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

func (j *journal) restore(record store.Record) error {
	var n note
	if err := json.Unmarshal(record.Data, &n); err != nil {
		return err
	}
	j.remember(noteKey{n.Task, record.Kind}, n.Data)
	return nil
}

func (j *journal) remember(key noteKey, data json.RawMessage) {
	if j.notes == nil {
		j.notes = map[noteKey][]json.RawMessage{}
	}
	j.notes[key] = append(j.notes[key], data)
}

func (j *journal) read(task int, kind string) []json.RawMessage {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.notes[noteKey{task, kind}]
}

func (j *journal) hasSavedWrite(task int) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.saved[task]
}

func (j *journal) checkpoint() int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.head
}
