package layer

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/exercise"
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
	// TODO: write value as an entry under this name.
	return exercise.Unsolved("16.7")
}

// All returns the entries that state holds, oldest first. If one does not decode,
// or has a later format than SavedFormat, it fails with an error that names s.
func (s Saved[T]) All(state chat.State) ([]T, error) {
	// TODO: decode the entries under this name.
	return nil, exercise.Unsolved("16.7")
}

// Last returns the newest entry that state holds, or the zero T if there is none.
// It fails as All does.
func (s Saved[T]) Last(state chat.State) (T, error) {
	// TODO: decode the newest entry alone.
	var none T
	return none, exercise.Unsolved("16.7")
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
	// TODO: choose the fields.
}

// scoped returns node, with what it writes through its context added to its update.
func scoped(node chat.Node) chat.Node {
	// TODO: give each run of node a scope, and collect what is written to it.
	return node
}

// scopeOf returns the scope that scoped put in ctx. It fails under a graph that
// Build did not make, even inside one that it did.
func scopeOf(ctx context.Context) (scope, error) {
	// TODO: find the scope, and make sure that it is this task's.
	return scope{}, exercise.Unsolved("16.7")
}

// write adds update to those of the task under ctx, and fails if scopeOf does.
// It may be called from several goroutines.
func write(ctx context.Context, update chat.Update) error {
	// TODO: keep update for the end of the task.
	return exercise.Unsolved("16.7")
}

// combine returns one update that does what first and then second would do. So a
// human message in second clears first's StructuredResponse, as in structured.Reduce.
func combine(first, second chat.Update) chat.Update {
	// TODO: add what second does.
	return first
}
