package timetravel_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/exercisetest"
)

// In these tests a state is some words, and an update is one more.
type (
	builder = graph.Builder[string, string]
	step    = graph.Step[string, string]
	write   = graph.Write[string]
)

var (
	errRefused = errors.New("the reducer refuses this word")
	errDisk    = errors.New("the disk has failed")
)

// rig is a thread of the graph Start -> look -> think -> say. A node adds its
// name and how often it has run, so "think2" is the work of a second run.
type rig struct {
	checkpoint.Thread[string, string]
	x       *exercisetest.T
	disk    *disk
	runs    map[string]int
	reduced int
	refuse  string           // a word that the reducer refuses
	states  map[int64]string // of the checkpoints that grow made
	story   []string
}

func newRig(x *exercisetest.T, changes ...func(*builder)) *rig {
	r := &rig{x: x, disk: new(disk), runs: map[string]int{}, refuse: "bad", states: map[int64]string{}}
	b := graph.New(func(state, word string) (string, error) {
		if r.reduced++; word == r.refuse {
			return "", errRefused
		}
		return strings.TrimSpace(state + " " + word), nil
	})
	from := graph.Start
	for _, name := range []string{"look", "think", "say"} {
		b.AddNode(name, func(context.Context, string) (string, error) {
			r.runs[name]++
			return fmt.Sprint(name, r.runs[name]), nil
		})
		b.AddEdge(from, name)
		from = name
	}
	for _, change := range changes {
		change(b)
	}
	g, err := b.Compile()
	require.NoError(x, err, "The test's graph did not compile.")
	r.Thread = checkpoint.Thread[string, string]{Graph: g, Store: r.disk, ID: x.Word()}
	return r
}

// tell adds a line to the evidence that a failure shows.
func (r *rig) tell(format string, args ...any) {
	r.story = append(r.story, fmt.Sprintf(format, args...))
	r.x.Given("%s", strings.Join(r.story, "\n"))
}

// turn runs the graph on input, and returns the run's error.
func (r *rig) turn(input string) error {
	for s, err := range r.Start(input)(r.x.Context()) {
		if err != nil {
			r.tell("the run stopped: %v", err)
			return err
		}
		r.tell("checkpoint %d  %s", s.Checkpoint, describe(s))
	}
	return nil
}

// ran returns a rig whose checkpoints 1 to 4 are a whole run on the returned word.
func ran(x *exercisetest.T) (*rig, string) {
	r, word := newRig(x), x.Word()
	require.NoError(x, r.turn(word), "The first run failed.")
	return r, word
}

// grow saves a child of parent by hand. Think is next, and its Memo is its words.
func (r *rig) grow(parent int64, words ...string) int64 {
	log, err := r.Open(r.x.Context())
	require.NoError(r.x, err, "The thread did not open.")
	log.Branch(step{Checkpoint: parent})
	child := step{State: r.states[parent], Next: []graph.Task{{Node: "think"}}, Memo: memo(words...)}
	for _, word := range words {
		child.State = strings.TrimSpace(child.State + " " + word)
		child.Writes = append(child.Writes, write{Node: "look", Update: word})
	}
	child, err = log.Save(r.x.Context(), child)
	require.NoError(r.x, err, "A checkpoint was not saved.")
	r.states[child.Checkpoint] = child.State
	if len(r.story) < 20 {
		r.tell("checkpoint %d  child of %d, writes %q", child.Checkpoint, parent, words)
	}
	return child.Checkpoint
}

// note adds a record that is no checkpoint, and returns its Seq.
func (r *rig) note() int64 {
	log, err := r.Open(r.x.Context())
	require.NoError(r.x, err, "The thread did not open.")
	require.NoError(r.x, checkpoint.Note(r.x.Context(), log.Place(graph.Task{}), "remark", "hm"), "A note was not saved.")
	seq := r.records()[0].Seq
	r.tell("record %d is a note", seq)
	return seq
}

// records returns the whole log, newest first.
func (r *rig) records() []store.Record {
	all, err := r.disk.Memory.Read(r.x.Context(), r.ID, store.Newest, 10_000)
	require.NoError(r.x, err, "The store could not be read.")
	return all
}

// parentOf returns the parent of a saved record, or -1.
func (r *rig) parentOf(id int64) int64 {
	all := r.records()
	if i := slices.IndexFunc(all, func(record store.Record) bool { return record.Seq == id }); i >= 0 {
		return all[i].Parent
	}
	return -1
}

// present describes the thread's state, as a fresh load finds it.
func (r *rig) present() string {
	status, err := r.Status(r.x.Context())
	require.NoError(r.x, err, "The thread no longer loads.")
	return describe(step{State: status.State, Next: status.Next})
}

// steps takes run to its end.
func (r *rig) steps(run graph.Run[string, string]) (steps []step, err error) {
	require.NotNil(r.x, run, "There is no run.")
	for s, err := range run(r.x.Context()) {
		if r.x.Solved(err); err != nil {
			return steps, err
		}
		steps = append(steps, s)
	}
	require.NotEmpty(r.x, steps, "The run had no step and no error.")
	return steps, nil
}

func describe(s step) string {
	var next []string
	for _, task := range s.Next {
		next = append(next, task.Node)
	}
	return fmt.Sprintf("state [%s], next %v", s.State, next)
}

func memo(words ...string) json.RawMessage {
	return json.RawMessage(`"` + strings.Join(words, "+") + `"`)
}

// disk is a store that can be made to fail.
type disk struct {
	store.Memory
	noReads, noWrites bool
}

func (d *disk) Read(ctx context.Context, thread string, before int64, limit int) ([]store.Record, error) {
	if d.noReads {
		return nil, errDisk
	}
	return d.Memory.Read(ctx, thread, before, limit)
}

func (d *disk) Append(ctx context.Context, thread string, record store.Record) error {
	if d.noWrites {
		return errDisk
	}
	return d.Memory.Append(ctx, thread, record)
}
