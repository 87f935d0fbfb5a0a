package checkpoint_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/exercisetest"
)

func raw(parent int64, kind, data string) store.Record {
	return store.Record{Parent: parent, Kind: kind, Data: []byte(data)}
}

// stepOf is a checkpoint that adds word, and has the tasks a, b and c next.
func stepOf(parent int64, word string) store.Record {
	return raw(parent, "step", fmt.Sprintf(`{"writes":[{"update":%q}],"next":[{"node":"a"},{"id":1,"node":"b"},{"id":2,"node":"c"}]}`, word))
}

func noteOf(parent int64, kind string, task int, data string) store.Record {
	return raw(parent, kind, fmt.Sprintf(`{"task":%d,"data":%s}`, task, data))
}

// holding returns a thread whose log is these records, numbered from 1.
func holding(x *exercisetest.T, records ...store.Record) *world {
	w := newWorld(x, "a b c")
	for i, record := range records {
		record.Seq = int64(i + 1)
		x.NoError(w.Store.Append(x.Context(), w.ID, record), "The test could not fill its store.")
	}
	given(x, "%s", listing(w.records(x)))
	return w
}

func TestExercise8_OpensANewThread(t *testing.T) {
	x := exercisetest.Begin(t)
	w := holding(x)
	x.Why("Nobody creates a thread. It begins with its first record.")
	log := open(x, w.thread)
	exercisetest.Equal(x, step{}, log.Head(), "The head of a new thread must be the zero Step.")
	x.True(log.Graph() == w.Graph, "The log does not have the thread's graph.")
	save(x, log, step{})
	w.requireLog(x, "The first record did not go to the thread's store, under its id.", emptyStep)

	outer := log.Place(graph.Task{})
	w.ID, w.Within = "child", &outer
	x.Given("a thread whose Within is a task of the thread \"t\"")
	x.Why("Lesson 14 runs a thread inside a task, and must find its way back out.")
	exercisetest.Equal(x, "t", open(x, w.thread).Place(graph.Task{}).Outermost().ThreadID(), "The journal does not have the thread's Within.")
}

func TestExercise8_FollowsTheParents(t *testing.T) {
	x := exercisetest.Begin(t)
	words := x.Words(3)
	w := holding(x,
		stepOf(0, words[0]), raw(1, "write", "an old note, not to be decoded"), stepOf(1, words[1]),
		raw(3, "step", "another branch, not to be decoded"),
		raw(3, "step", fmt.Sprintf(`{"writes":[{"update":%q}],"next":[{"node":"b"}],"memo":{"n":1}}`, words[2])),
		noteOf(5, "try", 0, "1"),
	)
	x.Why("The record before a checkpoint need not be its parent. It may be a note, or from lesson 13 on, part of another branch.")
	log := open(x, w.thread)
	want := step{State: strings.Join(words, " "), Next: []graph.Task{{Node: "b"}}, Memo: json.RawMessage(`{"n":1}`), Checkpoint: 5}
	head := log.Head()
	exercisetest.Equal(x, 0, len(head.Done), "No task has finished, so Done must be empty.")
	head.Done = nil
	exercisetest.Equal(x, want, head, "The head is not checkpoint 5, with the state of the line 1, 3, 5.")

	x.Why("The next record takes the number after the newest record, but its parent is the newest checkpoint.")
	save(x, log, step{})
	exercisetest.Equal(x, "7 (parent 5) step {}", listing(w.records(x)[:1]), "The next checkpoint was not appended in the right place.")
}

func TestExercise8_StopsAtASnapshot(t *testing.T) {
	x := exercisetest.Begin(t)
	words := x.Words(2)
	w := holding(x,
		raw(0, "step", "older than the snapshot, not to be decoded"),
		raw(1, "snapshot", fmt.Sprintf(`{"writes":[{"update":"in the snapshot already"}],"snapshot":%q}`, words[0])),
		stepOf(2, words[1]),
	)
	x.Why("A snapshot is there so that a load need not read what came before it.")
	exercisetest.Equal(x, words[0]+" "+words[1], open(x, w.thread).Head().State, "The state is not the snapshot and the writes after it.")
}

func TestExercise8_CountsTheBytesOfTheLine(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Save takes a snapshot when a load would reach 4096 bytes. Most runs are short, so the count must survive each load.")
	padded := func(r store.Record, size int) store.Record {
		r.Data = fmt.Appendf(nil, "%-*s", size, r.Data)
		return r
	}
	for size, want := range map[int]string{2093: "step", 2094: "snapshot"} {
		w := holding(x, padded(stepOf(0, "one"), 2000), stepOf(1, "aside"), padded(stepOf(1, "two"), size), noteOf(3, "try", 0, "1"))
		x.Given("a line of two checkpoints, of 2000 and %d bytes, a note and another branch\nthen a Save of 2 bytes", size)
		save(x, open(x, w.thread), step{})
		exercisetest.Equal(x, want, w.records(x)[0].Kind, "The new record is of the wrong kind, so loadBytes was not the size of the line.")
	}
}

func TestExercise8_RestoresTheNotes(t *testing.T) {
	x := exercisetest.Begin(t)
	word := x.Word()
	w := holding(x,
		stepOf(0, "one"), noteOf(1, "write", 1, `"of a step that is over"`), stepOf(1, "two"),
		noteOf(3, "write", 2, `"replaced"`), noteOf(3, "try", 1, "1"), noteOf(3, "write", 0, `"first"`),
		noteOf(3, "try", 1, "2"), noteOf(3, "write", 2, fmt.Sprintf("%q", word)),
	)
	x.Why("A task that has a write must not run again. Its write enters the state only when the whole step is done.")
	log := open(x, w.thread)
	want := []write{{Task: 0, Node: "a", Update: "first", Restored: true}, {Task: 2, Node: "c", Update: word, Restored: true}}
	exercisetest.Equal(x, want, log.Head().Done, "Done must have the newest write of each finished task, in the order of Next.")
	exercisetest.Equal(x, "one two", log.Head().State, "The head's state must not hold the writes of Done.")
	tries, err := checkpoint.Notes[int](log.Place(log.Head().Next[1]), "try")
	x.NoError(err, "Task 1's notes cannot be read.")
	exercisetest.Equal(x, []int{1, 2}, tries, "The journal did not get task 1's notes, oldest first.")
}

func TestExercise8_ABadWriteRunsAgain(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("If Open failed here, or kept the write, the thread could never run again.")
	// This reducer refuses to repeat the last word, and this Guard a step that starts with "clash".
	b := graph.New(func(sentence, word string) (string, error) {
		if strings.HasSuffix(sentence, " "+word) {
			return "", errBadWord
		}
		return addWord(sentence, word)
	})
	b.AddEdge(graph.Start, graph.End)
	b.Guard = func(writes []write) error {
		if writes[0].Update == "clash" {
			return errBadWord
		}
		return nil
	}
	g, err := b.Compile()
	x.NoError(err, "The test could not build its graph.")
	for _, c := range []struct{ first, want, sentence string }{
		{`7`, "b c", "Task 0's write is no string, so only it must be left out."},
		{`"BAD"`, "b c", "The reducer refuses task 0's write, so only it must be left out."},
		{`"same"`, "a c", "The reducer refuses task 1's write after task 0's, so only task 1's must be left out."},
		{`"clash"`, "", "The Guard refuses these writes together, so none counts."},
	} {
		w := holding(x, stepOf(0, "one"), noteOf(1, "write", 0, c.first), noteOf(1, "write", 1, `"same"`), noteOf(1, "write", 2, `"last"`))
		w.Graph = g
		var nodes []string
		for _, done := range open(x, w.thread).Head().Done {
			nodes = append(nodes, done.Node)
		}
		exercisetest.Equal(x, c.want, strings.Join(nodes, " "), "Done has the wrong tasks. "+c.sentence)
	}
}

func TestExercise8_RefusesADamagedLog(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A thread that opened with a part missing would be carried on from a state that it never had.")
	for _, c := range []struct {
		last store.Record
		want string
	}{{raw(2, "step", "{"), "3"}, {raw(2, "write", "{"), "3"}, {stepOf(99, "three"), "99"}} {
		_, err := holding(x, stepOf(0, "one"), stepOf(1, "two"), c.last).Open(t.Context())
		x.Solved(err)
		x.Contains(fmt.Sprint(err), c.want, "Open must fail, and name the record that is damaged or missing.")
	}
	_, err := holding(x, stepOf(0, "BAD")).Open(t.Context())
	x.ErrorIs(err, errBadWord, "Open lost the error from Fold.")

	w := holding(x, stepOf(0, "one"))
	x.Given("the context has ended, so the store cannot be read")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = w.Open(ctx)
	x.ErrorIs(err, context.Canceled, "Open lost the store's error.")
}
