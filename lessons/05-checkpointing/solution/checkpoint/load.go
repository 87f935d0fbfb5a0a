package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// Open loads the thread: its newest checkpoint, that one's ancestors back to a
// snapshot, and the notes written since. A new thread opens as an empty log.
func (t Thread[S, U]) Open(ctx context.Context) (*Log[S, U], error) {
	log := &Log[S, U]{graph: t.Graph, journal: &journal{store: t.Store, thread: t.ID, within: t.Within}}
	var line []Checkpoint[S, U]
	var notes []store.Record
	var wanted int64 // the parent to look for next
	for record, err := range t.Records(ctx) {
		if err != nil {
			return nil, err
		}
		log.journal.last = max(log.journal.last, record.Seq)
		if len(line) == 0 && !isCheckpoint(record) {
			notes = append(notes, record)
			continue
		}
		if len(line) > 0 && record.Seq != wanted {
			continue // an old note, or another branch
		}
		if line, err = t.appendDecoded(line, record); err != nil {
			return nil, err
		}
		wanted = record.Parent
		log.loadBytes += len(record.Data)
		if wanted == 0 || line[len(line)-1].Snapshot != nil {
			wanted = 0
			break
		}
	}
	if wanted != 0 {
		return nil, t.unreadable(wanted, errors.New("it is missing"))
	}
	if len(line) == 0 {
		return log, nil
	}
	newest := line[0]
	slices.Reverse(line)
	state, err := Fold(t.Graph, line)
	if err != nil {
		return nil, fmt.Errorf("loading thread %q: %w", t.ID, err)
	}
	log.head, log.journal.head = newest.Step(state), newest.ID
	for _, record := range slices.Backward(notes) {
		if err := log.journal.restore(record); err != nil {
			return nil, t.unreadable(record.Seq, err)
		}
	}
	log.restoreDone()
	return log, nil
}

// restoreDone finds the tasks of the head that an earlier run finished. A write
// that cannot be read or applied counts as unfinished, and so its task runs
// again. Keeping it would block the thread for ever.
func (l *Log[S, U]) restoreDone() {
	var done []graph.Write[U]
	state := l.head.State
	for _, task := range l.head.Next {
		saved := l.journal.read(task.ID, kindWrite)
		write := graph.Write[U]{Task: task.ID, Node: task.Node, Restored: true}
		if len(saved) == 0 || json.Unmarshal(saved[len(saved)-1], &write.Update) != nil {
			continue
		}
		if next, err := l.graph.Reduce(state, write.Update); err == nil {
			state, done = next, append(done, write)
		}
	}
	if _, err := l.graph.Apply(l.head.State, done); err == nil {
		l.head.Done = done
	}
}
