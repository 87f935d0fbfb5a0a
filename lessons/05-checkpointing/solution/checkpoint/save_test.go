package checkpoint_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/exercisetest"
)

type write = graph.Write[string]

var errDiskFull = errors.New("the disk is full")

// watched is a store that first shows each new record to before, which may refuse it.
type watched struct {
	store.Memory
	before func(context.Context, store.Record) error
}

func (s *watched) Append(ctx context.Context, thread string, record store.Record) error {
	if s.before != nil {
		if err := s.before(ctx, record); err != nil {
			return err
		}
	}
	return s.Memory.Append(ctx, thread, record)
}

func refuse(context.Context, store.Record) error { return errDiskFull }

// opened returns a new thread whose store the test can watch, and its log.
func opened(x *exercisetest.T) (*world, *watched, *checkpoint.Log[string, string]) {
	w, s := newWorld(x, "a b c"), new(watched)
	w.Store = s
	return w, s, open(x, w.thread)
}

func open[S, U any](x *exercisetest.T, thread checkpoint.Thread[S, U]) *checkpoint.Log[S, U] {
	log, err := thread.Open(x.Context())
	x.NoError(err, "The thread cannot be opened.")
	return log
}

func save[S, U any](x *exercisetest.T, log *checkpoint.Log[S, U], s graph.Step[S, U]) graph.Step[S, U] {
	s, err := log.Save(x.Context(), s)
	x.NoError(err, "Save failed, though nothing was wrong.")
	return s
}

// listing shows records, which are newest first, from the oldest.
func listing(records []store.Record) string {
	var lines []string
	for _, r := range slices.Backward(records) {
		lines = append(lines, fmt.Sprintf("%d (parent %d) %s %.200s", r.Seq, r.Parent, r.Kind, strings.TrimSpace(string(r.Data))))
	}
	return strings.Join(lines, "\n")
}

func (w *world) requireLog(x *exercisetest.T, sentence string, want ...string) {
	exercisetest.Equal(x, strings.Join(want, "\n"), listing(w.records(x)), sentence)
}

const emptyStep = "1 (parent 0) step {}"

func TestExercise7_SavesAStep(t *testing.T) {
	x := exercisetest.Begin(t)
	w, _, log := opened(x)
	word := x.Word()
	s := step{Writes: []write{{Node: "a", Update: word}}, State: "in " + word, Next: []graph.Task{{Node: "b"}}, Memo: json.RawMessage(`{"n":1}`)}
	x.Given("Save of a step in which a wrote %q, with b next and a Memo; then Save of the result", word)
	x.Why("A record holds what changed, and all that is needed to carry on. Resume hands Save the head, which must not be saved twice.")
	got := save(x, log, s)
	s.Checkpoint = 1
	exercisetest.Equal(x, s, got, "Save did not return the step with its Checkpoint set.")
	exercisetest.Equal(x, s, save(x, log, got), "Save changed a step that was saved already.")
	w.requireLog(x, "The log does not hold just that one checkpoint.",
		fmt.Sprintf(`1 (parent 0) step {"writes":[{"node":"a","update":%q}],"next":[{"node":"b"}],"memo":{"n":1}}`, word))
	s.Writes = nil
	exercisetest.Equal(x, s, log.Head(), "The head is not the saved step without its Writes.")
}

func TestExercise7_AFailedSaveChangesNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	w, s, log := opened(x)
	head := save(x, log, step{State: x.Word()})
	x.Why("Nobody may see, or build on, a step that is not in the store.")

	x.Given("Save of a step whose Memo is not JSON")
	got, err := log.Save(t.Context(), step{State: "new", Memo: json.RawMessage("{")})
	x.True(errors.As(err, new(*json.MarshalerError)), "Save lost the error from encoding.")
	exercisetest.Equal(x, head, got, "With an error, Save must return the old head.")

	x.Given("Save, while the store refuses every record")
	s.before = refuse
	got, err = log.Save(t.Context(), step{State: "new"})
	x.ErrorIs(err, errDiskFull, "Save lost the store's error.")
	exercisetest.Equal(x, head, got, "With an error, Save must return the old head.")
	exercisetest.Equal(x, head, log.Head(), "The head moved to a step that was not saved.")
	w.requireLog(x, "A record was added.", emptyStep)
}

// weighed is a state that counts how often it is encoded. With no JSON, it cannot be.
type weighed struct {
	json    string
	encoded *int
}

func (w weighed) MarshalJSON() ([]byte, error) {
	*w.encoded++
	return []byte(w.json), nil
}

// saveMany saves 400 steps whose records have 100 bytes without a snapshot. It
// returns the snapshots, and how often the state was encoded.
func saveMany(x *exercisetest.T, stateAt func(n int) string) (snapshots []store.Record, encoded int) {
	s := new(watched)
	s.before = func(_ context.Context, record store.Record) error {
		if record.Kind == "snapshot" {
			snapshots = append(snapshots, record)
		} else {
			exercisetest.Equal(x, 100, len(record.Data), fmt.Sprintf("Record %d is of kind %q, so it must hold the step's writes and no state.", record.Seq, record.Kind))
		}
		return nil
	}
	log := open(x, checkpoint.Thread[weighed, string]{Store: s, ID: "t"})
	for n := range 400 {
		save(x, log, graph.Step[weighed, string]{Writes: []write{{Node: "a", Update: strings.Repeat("x", 63)}}, State: weighed{stateAt(n + 1), &encoded}})
	}
	return snapshots, encoded
}

func TestExercise7_TakesASnapshotWhenItIsWorthIt(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Given("400 steps of 100 bytes each; the state is just a counter")
	x.Why("A load must stay short. worthSnapshot agrees each time that the bytes since the last snapshot, its own included, reach 4096.")
	snapshots, _ := saveMany(x, func(n int) string { return fmt.Sprint(n) })
	var at []int64
	for _, record := range snapshots {
		at = append(at, record.Seq)
		var got checkpoint.Checkpoint[int64, string]
		x.NoError(json.Unmarshal(record.Data, &got), "A snapshot's record is not a Checkpoint as JSON.")
		x.True(got.Snapshot != nil && *got.Snapshot == record.Seq, "A snapshot does not hold its own step's state.")
		exercisetest.Equal(x, 1, len(got.Writes), "A snapshot must hold its step's writes too.")
	}
	exercisetest.Equal(x, []int64{41, 81, 121, 161, 201, 241, 281, 321, 361}, at, "The wrong records are snapshots. Is l.loadBytes right after each kind of record?")

	x.Given("400 steps of 100 bytes each; the state grows as fast as the log")
	x.Why("This state is as slow to load as its log. To encode it at every step, only to find that out, takes quadratic time.")
	snapshots, encoded := saveMany(x, func(n int) string { return `"` + strings.Repeat("x", 90*n) + `"` })
	exercisetest.Equal(x, 0, len(snapshots), "Save took snapshots that do not halve the load.")
	x.True(encoded < 10, fmt.Sprintf("Save encoded the state %d times, which is too often.", encoded))

	x.Given("400 steps of 100 bytes each; the state cannot be encoded")
	x.Why("The writes alone are enough to load the thread, so the run need not fail. Save a plain record, whatever worthSnapshot says.")
	snapshots, _ = saveMany(x, func(int) string { return "" })
	exercisetest.Equal(x, 0, len(snapshots), "Save wrote snapshots with no state in them.")
}

func TestExercise7_KeepsTheWritesOfAFailedStep(t *testing.T) {
	x := exercisetest.Begin(t)
	w, _, log := opened(x)
	save(x, log, step{})
	word, cause := x.Word(), errors.New("station offline")
	failed := step{State: "in", Writes: []write{{Task: 0, Update: "old", Restored: true}, {Task: 2, Update: word}}}
	x.Given("SaveFailed, twice, of a step in which task 0 is Restored and task 2 wrote %q", word)
	x.Why("Each finished task needs one note. Without the check, a step that keeps failing would fill the log with copies.")
	for range 2 {
		got, err := log.SaveFailed(t.Context(), failed, cause)
		x.ErrorIs(err, cause, "SaveFailed did not return the cause.")
		exercisetest.Equal(x, step{State: "in", Writes: failed.Writes, Checkpoint: 1}, got, "SaveFailed did not return the step, with the head's Checkpoint.")
	}
	w.requireLog(x, "The log has the wrong notes.", emptyStep, fmt.Sprintf(`2 (parent 1) write {"task":2,"data":%q}`, word))
}

func TestExercise7_ReportsAWriteThatItCannotKeep(t *testing.T) {
	x := exercisetest.Begin(t)
	w, s, log := opened(x)
	save(x, log, step{})
	s.before = func(_ context.Context, record store.Record) error {
		if strings.Contains(string(record.Data), "second") {
			return errDiskFull
		}
		return nil
	}
	cause := errors.New("station offline")
	writes := []write{{Task: 0, Update: "first"}, {Task: 1, Update: "second"}, {Task: 2, Update: "third"}}
	x.Given("SaveFailed of a step with three writes; the store refuses the second")
	x.Why("The caller shows the step's writes to the user, who must not see one that is lost.")
	got, err := log.SaveFailed(t.Context(), step{Writes: writes}, cause)
	x.ErrorIs(err, cause, "SaveFailed lost the cause.")
	x.ErrorIs(err, errDiskFull, "SaveFailed lost the store's error.")
	exercisetest.Equal(x, writes[:1], got.Writes, "The step must have only the writes before the one that was refused.")
	w.requireLog(x, "SaveFailed did not stop at the refusal.", emptyStep, `2 (parent 1) write {"task":0,"data":"first"}`)
}

func TestExercise7_SaveWriteFindsTheLogInTheContext(t *testing.T) {
	x := exercisetest.Begin(t)
	w, _, log := opened(x)
	save(x, log, step{})
	word, ctx := x.Word(), log.Attach(t.Context())
	x.Given("SaveWrite of task 1's update %q: with no log in the context, and then twice with one", word)
	x.Why("In lesson 11 each task is noted as soon as it finishes. The same graph must also run with no thread.")
	for _, ctx := range []context.Context{t.Context(), ctx, ctx} {
		x.NoError(checkpoint.SaveWrite(ctx, write{Task: 1, Update: word}), "SaveWrite failed.")
	}
	x.Given("then SaveWrite of an update that cannot be encoded")
	err := checkpoint.SaveWrite(ctx, graph.Write[chan int]{Task: 2})
	x.True(errors.As(err, new(*json.UnsupportedTypeError)), "SaveWrite lost the error from encoding.")
	w.requireLog(x, "The log has the wrong notes.", emptyStep, fmt.Sprintf(`2 (parent 1) write {"task":1,"data":%q}`, word))
}
