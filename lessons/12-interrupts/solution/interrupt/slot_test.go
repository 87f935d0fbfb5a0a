package interrupt_test

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"testing"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/exercisetest"
)

//go:embed testdata/paused-v1.jsonl
var savedThread []byte

// echo returns a node that asks for an A, and logs it as JSON.
func echo[A any]() node {
	return func(ctx context.Context, _ log) (log, error) {
		answer, err := interrupt.Ask[A](ctx, "it", "what?")
		if err != nil {
			return nil, err
		}
		data, err := json.Marshal(answer)
		return log{string(data)}, err
	}
}

var errTooLong = errors.New("the name is too long")

// shortName has a rule that no schema shows.
type shortName string

func (n *shortName) UnmarshalText(text []byte) error {
	*n = shortName(text)
	if len(text) > 4 {
		return errTooLong
	}
	return nil
}

func answering(saved thread, id, answer string) graph.Run[log, log] {
	return interrupt.Resume(saved, interrupt.Answers{id: text(answer)})
}

func finishes(x *exercisetest.T, run graph.Run[log, log], want ...string) {
	got, err := run.Final(x.Context())
	x.NoError(err, "Every question has its answer, and the run still stopped.")
	exercisetest.Equal(x, want, got, "The nodes got other answers.")
}

// addNote appends a task note of task 0 after checkpoint 1.
func addNote(x *exercisetest.T, saved thread, kind, data string) {
	record := store.Record{Seq: int64(records(x, saved)) + 1, Parent: 1, Kind: kind, Data: []byte(data)}
	x.NoError(saved.Store.Append(x.Context(), saved.ID, record), "The test could not set itself up.")
}

func TestExercise7_SavesAllThatAnotherProcessNeeds(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The program that shows the question has none of your Go types. It has only the task note.")
	x.Given("node a asks \"what?\" with the key \"it\", and wants a bool")
	saved := siblings(x, echo[bool]())
	question, err := json.Marshal(pauses(x, saved, saved.Start(nil), 1)[0])
	x.NoError(err, "The test could not set itself up.")
	exercisetest.Equal(x, `{"id":"1.0/it","path":["a"],"value":"what?","schema":{"type":"boolean"}}`, string(question), "Another question is waiting.")
	exercisetest.Equal(x, 2, records(x, saved), "The log must hold the input's checkpoint and one task note.")
}

func TestExercise7_SiblingsAndLaterStepsHaveTheirOwnSlots(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A yes to one task is not a yes to another that asks the same thing.")
	city := x.Cities(2)
	x.Given("two nodes of one step both ask with the key \"where\"")
	saved := siblings(x, asking("where"), asking("where"))
	pauses(x, saved, saved.Start(nil), 2)
	pauses(x, saved, answering(saved, "1.1/where", city[1]), 1)
	finishes(x, answering(saved, "1.0/where", city[0]), "where: "+city[0], "where: "+city[1])

	x.Given("a node in a cycle asks with the key \"where\" at each step")
	b := newBuilder()
	b.AddNode("a", asking("where"))
	b.AddEdge(graph.Start, "a")
	b.AddEdge("a", "a")
	saved = threadOf(x, b)
	pauses(x, saved, saved.Start(nil), 1)
	second := pauses(x, saved, answering(saved, "1.0/where", city[0]), 1)[0]
	exercisetest.Equal(x, "4.0/where", second.ID, "The second step's question has the wrong id.")
}

func TestExercise7_NoTwoQuestionsOfATaskShareASlot(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("If two questions shared a slot, one approval would pass for both.")
	x.Given("one node asks with the keys k, k, k#2 and k")
	saved := siblings(x, asking("k", "k", "k#2", "k"))
	run := saved.Start(nil)
	for i, id := range []string{"1.0/k", "1.0/k#2", "1.0/k#2#2", "1.0/k#3"} {
		exercisetest.Equal(x, id, pauses(x, saved, run, 1)[0].ID, fmt.Sprintf("Question %d has the wrong id.", i+1))
		run = answering(saved, id, strconv.Itoa(i))
	}
	finishes(x, run, "k: 0", "k: 1", "k#2: 2", "k: 3")
}

func TestExercise7_ANestedQuestionGoesToTheOutermostThread(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("In lesson 14 a task runs a whole graph. The person knows only the outer thread.")
	x.Given("node a runs a thread named inner, within its own place\nthere, two nodes both ask with the key \"where\"")
	inner := siblings(x, asking("where"), asking("where"))
	inner.ID = "inner"
	saved := siblings(x, func(ctx context.Context, _ log) (log, error) {
		place, _ := checkpoint.Here(ctx)
		inner.Within = &place
		if records(x, inner) > 0 {
			return inner.Resume().Final(ctx)
		}
		return inner.Start(nil).Final(ctx)
	})
	waiting := pauses(x, saved, saved.Start(nil), 2)
	exercisetest.Equal(x, []string{"1.0/inner/1.0/where", "1.0/inner/1.1/where"}, []string{waiting[0].ID, waiting[1].ID}, "The questions have the wrong ids.")
	city := x.Cities(2)
	pauses(x, saved, answering(saved, waiting[0].ID, city[0]), 1)
	finishes(x, answering(saved, waiting[1].ID, city[1]), "where: "+city[0], "where: "+city[1])
}

func TestExercise7_ARefusedAnswerIsReportedOnceAndAskedForAgain(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A log cannot take an answer back. Without a way to give another, the thread would be stuck.")
	saved := siblings(x, func(ctx context.Context, state log) (log, error) {
		if _, err := echo[shortName]()(ctx, state); err != nil {
			return nil, err
		}
		return echo[shortName]()(ctx, state)
	})
	run := saved.Start(nil)
	for _, id := range []string{"1.0/it", "1.0/it#2"} {
		pauses(x, saved, run, 1)
		for try := range 2 {
			x.Given("a node asks twice for a name of up to 4 letters\n%s is told \"Bergen\", which is its bad answer number %d", id, try+1)
			_, err := answering(saved, id, "Bergen").Final(x.Context())
			x.ErrorIs(err, interrupt.ErrBadAnswer, "The type refused the answer, and the run did not say so.")
			x.ErrorIs(err, errTooLong, "The error must wrap the type's reason.")
			exercisetest.Equal(x, id, pauses(x, saved, saved.Resume(), 1)[0].ID, "The same question must be waiting again.")
		}
		run = answering(saved, id, "Oslo")
	}
	finishes(x, run, `"Oslo"`)
}

func TestExercise7_HalfAnAnswerIsNoAnswer(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A decoder that fails may have filled in part of its value.")
	x.Given("a slot for a name of up to 4 letters holds \"Bergen\"")
	saved := siblings(x, echo[shortName]())
	pauses(x, saved, saved.Start(nil), 1)
	addNote(x, saved, "answer 1.0/it", `{"task":0,"data":"Bergen"}`)
	looking := siblings(x, func(ctx context.Context, _ log) (log, error) {
		slot, err := interrupt.SlotFor[shortName](ctx, "it")
		answer, ok := slot.Answer()
		return log{string(answer), strconv.FormatBool(ok)}, err
	})
	looking.Store = saved.Store
	finishes(x, looking.Resume(), "", "false")
}

func TestExercise7_AnswersAThreadThatTheReferenceSaved(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Threads outlive the code that saved them, so the ids and the notes are a stored format.")
	x.Given("%s", savedThread)
	saved := siblings(x, asking("where", "what"))
	for line := range bytes.Lines(savedThread) {
		var record struct {
			store.Record
			Data json.RawMessage
		}
		x.NoError(json.Unmarshal(line, &record), "The test could not set itself up.")
		record.Record.Data = record.Data
		x.NoError(saved.Store.Append(x.Context(), saved.ID, record.Record), "The test could not set itself up.")
	}
	finishes(x, answering(saved, "1.0/what", "hail"), "where: Oslo", "what: hail")
}

func TestExercise7_AQuestionThatIsNotSavedIsNoPause(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A run that pauses with no question in its log waits for an answer that nobody can give.")
	fails := func(run graph.Run[log, log]) error {
		_, err := run.Final(x.Context())
		x.Solved(err)
		x.True(err != nil, "The run went on.")
		x.True(!interrupt.Paused(err), "The run paused, and must fail.")
		return err
	}
	x.Given("the run has no thread")
	x.ErrorIs(fails(siblings(x, echo[bool]()).Graph.Start(nil)), interrupt.ErrNoThread, "SlotFor gave another error.")

	x.Given("the answer's type is a channel, which has no schema")
	_ = fails(siblings(x, echo[chan int]()).Start(nil))

	x.Given("the question is NaN, which JSON cannot hold")
	err := fails(siblings(x, func(ctx context.Context, _ log) (log, error) { return interrupt.Ask[log](ctx, "it", math.NaN()) }).Start(nil))
	x.True(errors.As(err, new(*json.UnsupportedValueError)), "Put's error must wrap its cause.")

	refused := `{"task":0,"data":"Bergen"}`
	for _, c := range []struct {
		story string
		notes [][2]string
		full  bool
	}{
		{story: "the disk is full", full: true},
		{story: "an answer is refused, and the disk is full", notes: [][2]string{{"answer 1.0/it", refused}}, full: true},
		{story: "the answer's note has no data", notes: [][2]string{{"answer 1.0/it", `{"task":0}`}}},
		{story: "an answer is refused, and a question's note is damaged", notes: [][2]string{{"answer 1.0/it", refused}, {"question", `{"task":0,"data":7}`}}},
	} {
		x.Given("%s", c.story)
		saved := siblings(x, echo[shortName]())
		pauses(x, saved, saved.Start(nil), 1)
		for _, note := range c.notes {
			addNote(x, saved, note[0], note[1])
		}
		if c.full {
			saved.Store = fullStore{saved.Store}
			x.ErrorIs(fails(saved.Resume()), errDiskFull, "The run must report what the store said.")
		} else {
			x.Contains(fails(saved.Resume()).Error(), "note of thread", "The run must report the error of checkpoint.Notes.")
		}
	}
}
