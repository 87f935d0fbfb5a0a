package subgraph

import (
	"context"
	"encoding/json"
	"time"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// childRecord is a child's record inside a note. Its data is JSON already, and
// as bytes it would grow by a third at each level.
type childRecord struct {
	Seq    int64           `json:"seq"`
	Parent int64           `json:"parent"`
	Kind   string          `json:"kind"`
	Time   time.Time       `json:"time"`
	Data   json.RawMessage `json:"data"`
}

// noteStore is a store for one child, of one task, in one run. It reads from
// memory, and writes through to the task's notes.
type noteStore struct {
	store.Memory
	place checkpoint.Place
}

// StoreAt returns a store for the thread with this name, which keeps its records
// as notes at place. It starts with those that are there already.
func StoreAt(ctx context.Context, place checkpoint.Place, name string) (store.Store, error) {
	saved, err := checkpoint.Notes[childRecord](place, kindChild(name))
	if err != nil {
		return nil, err
	}
	s := &noteStore{place: place}
	for _, r := range saved {
		if err := s.Memory.Append(ctx, name, store.Record{Seq: r.Seq, Parent: r.Parent, Kind: r.Kind, Time: r.Time, Data: r.Data}); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *noteStore) Append(ctx context.Context, name string, r store.Record) error {
	note := childRecord{Seq: r.Seq, Parent: r.Parent, Kind: r.Kind, Time: r.Time, Data: r.Data}
	if err := checkpoint.Note(ctx, s.place, kindChild(name), note); err != nil {
		return graph.Halt(err) // the parent's log has failed, which no model can fix
	}
	return s.Memory.Append(ctx, name, r)
}

func kindChild(name string) string { return "child " + name }
