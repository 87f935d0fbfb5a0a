package interrupt

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
)

// Slot is the spot in a thread's log for one question, whose answer is an A.
//
// A slot is known by its checkpoint, its task and its key. So a task that runs
// again finds the same slot, while a sibling, a later step and a replay each
// get their own. Its id is the task's checkpoint.Place.Key, a slash, and the key.
// Its task notes are at the outermost place, where Pending looks.
type Slot[A any] struct {
	id      string
	place   checkpoint.Place
	answers int   // how many it has been given
	answer  A     // the newest of them
	refusal error // why that one is no A
}

// SlotFor returns the next slot with this key of the task that is running under
// ctx. Call it once for each question: the task's second use of a key gets the
// slot "key#2", and its third "key#3". That counts as a use of the key "key#2"
// too, so no two questions of a task share a slot. It saves nothing. It fails
// with ErrNoThread if that task's run is not saved, and if a note is unreadable.
func SlotFor[A any](ctx context.Context, key string) (Slot[A], error) {
	place, ok := checkpoint.Here(ctx)
	if !ok {
		return Slot[A]{}, ErrNoThread
	}
	if n := place.Visit("ask " + key); n > 1 {
		return SlotFor[A](ctx, fmt.Sprintf("%s#%d", key, n))
	}
	slot := Slot[A]{id: place.Key() + "/" + key, place: place.Outermost()}
	answers, err := checkpoint.Notes[json.RawMessage](slot.place, kindAnswer(slot.id))
	slot.answers = len(answers)
	if slot.answers > 0 {
		slot.refusal = json.Unmarshal(answers[slot.answers-1], &slot.answer)
	}
	return slot, err
}

// Answer returns the slot's newest answer, if it has one and that decodes as an
// A. Otherwise it returns the zero A and false.
func (s Slot[A]) Answer() (A, bool) {
	if s.answers == 0 || s.refusal != nil {
		var none A
		return none, false
	}
	return s.answer, true
}

// Put saves question in slot, with the schema that an answer must fit. Afterwards
// the question is waiting. Put fails if the note cannot be made or saved, or if
// an earlier one that it needs is unreadable.
//
// A type with its own UnmarshalJSON can refuse an answer that passed Check. Put
// then saves the question too, and fails with an error that wraps ErrBadAnswer
// and the cause. It does so just once for each refused answer, in any process.
func Put[A, Q any](ctx context.Context, slot Slot[A], question Q) error {
	wanted, err := schemaFor[A]()
	if err != nil {
		return fmt.Errorf("saving the question: %w", err)
	}
	note := asked{Question: Question{ID: slot.id, Schema: wanted}, Refused: slot.answers}
	if err := note.describe(ctx, question); err != nil {
		return fmt.Errorf("saving the question: %w", err)
	}
	if slot.refusal == nil {
		return checkpoint.Note(ctx, slot.place, kindQuestion, note)
	}

	// An earlier note with the same count means that this refusal is old.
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
