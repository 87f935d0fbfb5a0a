package checkpoint

import (
	"context"

	"example.com/agent-workbook/shared/exercise"
)

// Open loads the thread, and writes nothing. A new thread opens as an empty log.
//
// The head is the newest checkpoint, with the state that its line folds to. The
// line goes from parent to parent, back to a snapshot or to the first checkpoint.
// Open decodes no other checkpoint, and loadBytes is the size of the line's Data.
// The journal gets the notes that are newer than the head, oldest first.
//
// The head's Done has a Restored write for each task of its Next whose newest
// note of kindWrite can be decoded and reduced, after the writes before it. If
// Apply refuses those writes together, Done is empty. A task that is not in Done
// runs again, so a bad write cannot block the thread for ever.
//
// Open fails if the store or Fold does. If a record that it needs is missing or
// cannot be decoded, the error names that record's number.
func (t Thread[S, U]) Open(ctx context.Context) (*Log[S, U], error) {
	// TODO: find the head, its state, and the tasks that have finished since.
	// TODO: return a Log that the next record can be appended to.
	return nil, exercise.Unsolved("5.8")
}
