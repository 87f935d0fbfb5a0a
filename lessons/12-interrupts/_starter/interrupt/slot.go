package interrupt

import (
	"context"

	"example.com/agent-workbook/shared/exercise"
)

// Slot is the spot in a thread's log for one question, whose answer is an A.
//
// A slot is known by its checkpoint, its task and its key. So a task that runs
// again finds the same slot, while a sibling, a later step and a replay each
// get their own. Its id is the task's checkpoint.Place.Key, a slash, and the key.
// Its task notes are at the outermost place, where Pending looks.
type Slot[A any] struct {
	// TODO: choose the fields. What do Answer and Put need to know?
}

// SlotFor returns the next slot with this key of the task that is running under
// ctx. Call it once for each question: the task's second use of a key gets the
// slot "key#2", and its third "key#3". That counts as a use of the key "key#2"
// too, so no two questions of a task share a slot. It saves nothing. It fails
// with ErrNoThread if that task's run is not saved, and if a note is unreadable.
func SlotFor[A any](ctx context.Context, key string) (Slot[A], error) {
	// TODO: work out which slot this is, and what the log holds for it.
	return Slot[A]{}, exercise.Unsolved("12.7")
}

// Answer returns the slot's newest answer, if it has one and that decodes as an
// A. Otherwise it returns the zero A and false.
func (s Slot[A]) Answer() (A, bool) {
	// TODO: return the answer that SlotFor found.
	var none A
	return none, false
}

// Put saves question in slot, with the schema that an answer must fit. Afterwards
// the question is waiting. Put fails if the note cannot be made or saved, or if
// an earlier one that it needs is unreadable.
//
// A type with its own UnmarshalJSON can refuse an answer that passed Check. Put
// then saves the question too, and fails with an error that wraps ErrBadAnswer
// and the cause. It does so just once for each refused answer, in any process.
func Put[A, Q any](ctx context.Context, slot Slot[A], question Q) error {
	// TODO: save the question, in the form that notes.go describes.
	// TODO: tell a refusal that is new from one that an earlier run reported.
	return exercise.Unsolved("12.7")
}
