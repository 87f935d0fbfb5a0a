package interrupt

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

const kindQuestion = "question"

func kindAnswer(id string) string { return "answer " + id }

// asked is the note of a question.
type asked struct {
	Question
	// Refused counts the answers that the task had seen, and could not use.
	Refused int `json:"refused,omitempty"`
}

// Slot is the spot in a thread's log for one question, whose answer is an A.
//
// A slot is known by its checkpoint, its task and its key. So a task that runs
// again finds the same slot, while a sibling, a later step and a replay each
// get their own.
type Slot[A any] struct {
	id      string
	place   checkpoint.Place
	answers int   // how many it has been given
	answer  A     // the newest of them
	refusal error // why that one is no A
}

// SlotFor returns the next slot with this key of the task that is running under
// ctx. Call it once for each question: the task's second use of a key gets the
// slot "key#2". It fails with ErrNoThread if that task's run is not saved.
func SlotFor[A any](ctx context.Context, key string) (Slot[A], error) {
	place, ok := checkpoint.Here(ctx)
	if !ok {
		return Slot[A]{}, ErrNoThread
	}
	if n := place.Visit("ask " + key); n > 1 {
		return SlotFor[A](ctx, fmt.Sprintf("%s#%d", key, n))
	}
	// However deep the task is, its question goes where Pending will look.
	slot := Slot[A]{id: place.Key() + "/" + key, place: place.Outermost()}
	answers, err := checkpoint.Notes[json.RawMessage](slot.place, kindAnswer(slot.id))
	if slot.answers = len(answers); slot.answers > 0 {
		slot.refusal = json.Unmarshal(answers[slot.answers-1], &slot.answer)
	}
	return slot, err
}

// Answer returns the answer in the slot, if there is one that decodes.
func (s Slot[A]) Answer() (A, bool) {
	if s.answers == 0 || s.refusal != nil {
		var none A
		return none, false
	}
	return s.answer, true
}

// Put saves question in slot, with the schema that an answer must fit.
//
// A type with its own UnmarshalJSON can refuse an answer that passed Check. Put
// then fails, once, with ErrBadAnswer, and the question is waiting again.
func Put[A, Q any](ctx context.Context, slot Slot[A], question Q) error {
	value, err := json.Marshal(question)
	if err != nil {
		return fmt.Errorf("saving the question: %w", err)
	}
	schema, err := schemaFor[A]()
	if err != nil {
		return fmt.Errorf("saving the question: %w", err)
	}
	note := asked{Question: Question{ID: slot.id, Value: value, Schema: schema}, Refused: slot.answers}
	for _, task := range graph.Running(ctx) {
		note.Path = append(note.Path, task.Node)
	}
	if slot.refusal == nil {
		return checkpoint.Note(ctx, slot.place, kindQuestion, note)
	}
	before, err := checkpoint.Notes[asked](slot.place, kindQuestion)
	if err != nil {
		return err
	}
	reported := slices.ContainsFunc(before, func(old asked) bool { return old.ID == note.ID && old.Refused == note.Refused })
	if err := checkpoint.Note(ctx, slot.place, kindQuestion, note); err != nil || reported {
		return err
	}
	return fmt.Errorf("%w %q, which is waiting again: %w", ErrBadAnswer, slot.id, slot.refusal)
}
