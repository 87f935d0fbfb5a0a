package layer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/plainjson"
)

// SavedFormat is the version of the JSON in which an entry is stored.
const SavedFormat = 1

// Saved names a layer's state, which is a list of entries of type T. Give it
// the name of its layer:
//
//	const visits layer.Saved[string] = "visits"
//
// The entries are part of the thread's state, so they survive a restart and a
// summary, and each fork has its own. A T must come back from JSON unchanged.
// If you change T so that old entries do not fit, change the name too.
//
// Entries are only ever added, so calls that overlap cannot overwrite each other.
type Saved[T any] string

type entry[T any] struct {
	Format int `json:"v"`
	Value  T   `json:"value"`
}

// Add adds value to the update of the step that is running under ctx. It may be
// called from any part of a layer, or from a tool. Later steps see the entry. If
// the task fails or pauses, the entry is dropped, since the task will run again.
func (s Saved[T]) Add(ctx context.Context, value T) error {
	data, err := plainjson.Marshal(entry[T]{Format: SavedFormat, Value: value})
	if err != nil {
		return fmt.Errorf("saving an entry of %q: %w", string(s), err)
	}
	return write(ctx, chat.Update{Layers: map[string][]json.RawMessage{string(s): {data}}})
}

// All returns the entries that state holds, oldest first. If one does not decode,
// or has a later format than SavedFormat, it fails with an error that names s.
func (s Saved[T]) All(state chat.State) ([]T, error) {
	var values []T
	for _, data := range state.Layers[string(s)] {
		var e entry[T]
		err := json.Unmarshal(data, &e)
		if e.Format > SavedFormat {
			err = fmt.Errorf("it has format %d, so open this thread with a newer program", e.Format)
		}
		if err != nil {
			return nil, fmt.Errorf("reading an entry of %q: %w", string(s), err)
		}
		values = append(values, e.Value)
	}
	return values, nil
}

// Last returns the newest entry that state holds, or the zero T if there is none.
// It fails as All does.
func (s Saved[T]) Last(state chat.State) (T, error) {
	entries := state.Layers[string(s)]
	state.Layers = map[string][]json.RawMessage{string(s): entries[max(len(entries)-1, 0):]}
	values, err := s.All(state)
	if len(values) == 0 {
		var none T
		return none, err
	}
	return values[0], nil
}

// scope is how code under a node reaches that node's task.
type scope struct {
	node    context.Context // the node's own context
	written *written

	call     *Call // set under a tool
	attached *Attachment
}

type scopeKey struct{}

// written is what a task has added to its update through its context.
type written struct {
	mu     sync.Mutex
	update chat.Update
}

// scoped returns node, with what it writes through its context added to its update.
func scoped(node chat.Node) chat.Node {
	return func(ctx context.Context, state chat.State) (chat.Update, error) {
		w := new(written)
		update, err := node(context.WithValue(ctx, scopeKey{}, scope{node: ctx, written: w}), state)
		w.mu.Lock()
		defer w.mu.Unlock()
		return combine(update, w.update), err
	}
}

// scopeOf returns the scope that scoped put in ctx. It fails under a graph that
// Build did not make, even inside one that it did.
func scopeOf(ctx context.Context) (scope, error) {
	s, ok := ctx.Value(scopeKey{}).(scope)
	if !ok || len(graph.Running(ctx)) != len(graph.Running(s.node)) {
		return scope{}, errors.New("there is no step to save in: use the context that layer.Build's agent gave you")
	}
	return s, nil
}

// write adds update to those of the task under ctx, and fails if scopeOf does.
// It may be called from several goroutines.
func write(ctx context.Context, update chat.Update) error {
	s, err := scopeOf(ctx)
	if err != nil {
		return err
	}
	s.written.mu.Lock()
	defer s.written.mu.Unlock()
	s.written.update = combine(s.written.update, update)
	return nil
}

// combine returns one update that does what first and then second would do. So a
// human message in second clears first's StructuredResponse, as in structured.Reduce.
func combine(first, second chat.Update) chat.Update {
	if second.Empty() {
		return first
	}
	for _, m := range second.Messages {
		if m.Type() == message.TypeHuman {
			first.StructuredResponse = nil
		}
	}
	messages := slices.Concat(first.Messages, second.Messages)
	second.Messages = nil // without them, the reducer cannot fail
	rest, _ := chat.Reduce(chat.State{StructuredResponse: first.StructuredResponse, Summary: first.Summary, Layers: first.Layers}, second)
	return chat.Update{Messages: messages, StructuredResponse: rest.StructuredResponse, Summary: rest.Summary, Layers: rest.Layers}
}
