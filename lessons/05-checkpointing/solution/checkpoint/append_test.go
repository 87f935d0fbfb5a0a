package checkpoint_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/exercisetest"
)

type journaled = checkpoint.Log[string, string]

func addNote(x *exercisetest.T, log *journaled, task int, kind, text string) {
	x.NoError(checkpoint.Note(x.Context(), log.Place(graph.Task{ID: task}), kind, text), "A note was refused.")
}

func notesOf(x *exercisetest.T, log *journaled, task int, kind string) string {
	notes, err := checkpoint.Notes[string](log.Place(graph.Task{ID: task}), kind)
	x.NoError(err, "The data that read returned is not what note was given.")
	return fmt.Sprint(notes)
}

func addWrite(x *exercisetest.T, log *journaled, task int) {
	x.NoError(checkpoint.SaveWrite(log.Attach(x.Context()), write{Task: task, Update: "done"}), "A write's note was refused.")
}

func TestExercise9_NumbersTheRecords(t *testing.T) {
	x := exercisetest.Begin(t)
	w, _, log := opened(x)
	word := x.Word()
	x.Given("a checkpoint, a note of task 1, a checkpoint; then back to checkpoint 1, and another")
	x.Why("Every record takes a number, but only a checkpoint can be a parent.")
	first := save(x, log, step{})
	addNote(x, log, 1, "try", word)
	exercisetest.Equal(x, int64(3), save(x, log, step{}).Checkpoint, "advance did not return the new record's Seq.")
	exercisetest.Equal(x, "3.0", log.Place(graph.Task{}).Key(), "checkpoint did not return the head's id.")
	log.Branch(first)
	save(x, log, step{})
	w.requireLog(x, "The log has the wrong records.",
		emptyStep, fmt.Sprintf(`2 (parent 1) try {"task":1,"data":%q}`, word), "3 (parent 1) step {}", "4 (parent 1) step {}")
}

func TestExercise9_RemembersTheHeadsNotes(t *testing.T) {
	x := exercisetest.Begin(t)
	w, _, log := opened(x)
	save(x, log, step{})
	words := x.Words(2)
	x.Given("task 1 adds the \"try\" notes %q, and an \"other\" note; task 2 adds a \"try\" note", words)
	x.Why("A task reads its own notes: in this run, or in the next after a crash.")
	addNote(x, log, 1, "try", words[0])
	addNote(x, log, 2, "try", "task 2's")
	addNote(x, log, 1, "other", "another kind")
	addNote(x, log, 1, "try", words[1])
	exercisetest.Equal(x, fmt.Sprint(words), notesOf(x, log, 1, "try"), "read did not return task 1's \"try\" notes, oldest first.")
	exercisetest.Equal(x, fmt.Sprint(words), notesOf(x, open(x, w.thread), 1, "try"), "After a load, read did not return the notes that restore was given.")
	exercisetest.Equal(x, 5, len(w.records(x)), "Reading or restoring added a record.")

	_, err := holding(x, stepOf(0, "one"), raw(1, "try", "{")).Open(t.Context())
	x.True(err != nil, "restore accepted a record that is no note.")
}

func TestExercise9_KnowsWhichWritesItHasNoted(t *testing.T) {
	x := exercisetest.Begin(t)
	w, _, log := opened(x)
	save(x, log, step{})
	x.Given("task 0 has a \"try\" note; then SaveWrite for tasks 0, 1, 0 and 1")
	x.Why("SaveWrite asks hasSavedWrite, so that one run notes a task's write only once.")
	addNote(x, log, 0, "try", x.Word())
	for _, task := range []int{0, 1, 0, 1} {
		addWrite(x, log, task)
	}
	exercisetest.Equal(x, 4, len(w.records(x)), "The log must have the checkpoint, the \"try\" note, and one write for each task.")

	x.Given("then the thread is opened again, and task 0 has a new write")
	x.Why("If a task has run again, its old write was refused. The new one must be kept.")
	addWrite(x, open(x, w.thread), 0)
	exercisetest.Equal(x, 5, len(w.records(x)), "hasSavedWrite counted a restored note.")
}

func TestExercise9_ANewHeadStartsAfresh(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Task ids begin at 0 in every step. The next step's task 0 must not find what the last one left.")
	for name, move := range map[string]func(*journaled){
		"advance": func(log *journaled) { save(x, log, step{}) },
		"moveTo":  func(log *journaled) { log.Branch(log.Head()) },
	} {
		x.Given("task 0 has a note, a write and a visit; then %s", name)
		w, _, log := opened(x)
		save(x, log, step{})
		addNote(x, log, 0, "try", x.Word())
		addWrite(x, log, 0)
		log.Place(graph.Task{}).Visit("here")
		move(log)
		exercisetest.Equal(x, "[]", notesOf(x, log, 0, "try"), "The old head's notes are still there.")
		exercisetest.Equal(x, 1, log.Place(graph.Task{}).Visit("here"), "The old head's visits are still there.")
		before := len(w.records(x))
		addWrite(x, log, 0)
		exercisetest.Equal(x, before+1, len(w.records(x)), "hasSavedWrite still counts the old head's write.")
	}
}

func TestExercise9_AFailureLeavesTheJournalAsItWas(t *testing.T) {
	x := exercisetest.Begin(t)
	w, s, log := opened(x)
	save(x, log, step{})
	addNote(x, log, 0, "try", "kept")
	x.Given("the store refuses a checkpoint, a note and a write, and then works again")
	x.Why("A run that lost its number to another must try that number again, and lose again. If it moved on, two runs would write one thread.")
	s.before = refuse
	_, err := log.Save(t.Context(), step{})
	x.ErrorIs(err, errDiskFull, "advance lost the store's error.")
	x.ErrorIs(checkpoint.Note(t.Context(), log.Place(graph.Task{}), "try", "lost"), errDiskFull, "note lost the store's error.")
	x.ErrorIs(checkpoint.SaveWrite(log.Attach(t.Context()), write{}), errDiskFull, "note lost the store's error.")
	s.before = nil
	exercisetest.Equal(x, "[kept]", notesOf(x, log, 0, "try"), "read must return just the notes that the store has.")
	addWrite(x, log, 0)
	w.requireLog(x, "The next record is wrong.", emptyStep, `2 (parent 1) try {"task":0,"data":"kept"}`, `3 (parent 1) write {"task":0,"data":"done"}`)
}

func TestExercise9_SavesAfterACancelButNotForEver(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		w, s, log := opened(x)
		type key struct{}
		ctx, cancel := context.WithCancel(context.WithValue(x.Context(), key{}, "a value"))
		cancel()
		x.Given("a checkpoint is saved under a context that has a value, and has ended")
		x.Why("Ctrl-C must not lose work that is done. But a database that hangs must not hold the run for ever.")
		var value any
		var deadline time.Time
		s.before = func(ctx context.Context, _ store.Record) error {
			value = ctx.Value(key{})
			deadline, _ = ctx.Deadline()
			return nil
		}
		_, err := log.Save(ctx, step{})
		x.NoError(err, "The store was given a context that had ended.")
		exercisetest.Equal(x, "a value", fmt.Sprint(value), "The store's context lost ctx's values.")
		exercisetest.Equal(x, 30*time.Second, time.Until(deadline), "The store's context does not end after savePatience.")
		x.True(w.records(x)[0].Time.Equal(time.Now()), "The record's Time is not the present.")
	})
}

func TestExercise9_TasksShareTheJournal(t *testing.T) {
	x := exercisetest.Begin(t)
	w, _, log := opened(x)
	save(x, log, step{})
	x.Given("8 tasks, at the same time, each add 20 notes and a write, and read their notes")
	x.Why("From lesson 11 on, the tasks of a step run at the same time. Each record still needs a number of its own.")
	var errs [8]error
	var tasks sync.WaitGroup
	for task := range errs {
		tasks.Go(func() {
			for range 20 {
				place := log.Place(graph.Task{ID: task})
				_, err := checkpoint.Notes[string](place, "try")
				errs[task] = errors.Join(errs[task], err,
					checkpoint.Note(t.Context(), place, "try", "again"),
					checkpoint.SaveWrite(log.Attach(t.Context()), write{Task: task}))
			}
		})
	}
	tasks.Wait()
	x.NoError(errors.Join(errs[:]...), "A note was refused.")
	exercisetest.Equal(x, 1+8*21, len(w.records(x)), "The log has the wrong number of records.")
}
