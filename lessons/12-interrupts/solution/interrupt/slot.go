package interrupt

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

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
	answers []json.RawMessage
}

// SlotFor returns the slot with this key of the task that is running under ctx.
// It fails with ErrNoThread if that task's run is not saved.
func SlotFor[A any](ctx context.Context, key string) (Slot[A], error) {
	place, ok := checkpoint.Here(ctx)
	if !ok {
		return Slot[A]{}, ErrNoThread
	}
	// However deep the task is, its question goes where Pending will look.
	slot := Slot[A]{id: place.Key() + "/" + key, place: place.Outermost()}
	var err error
	slot.answers, err = checkpoint.Notes[json.RawMessage](slot.place, kindAnswer(slot.id))
	return slot, err
}

// Answer returns the answer in the slot, if there is one. One that does not
// decode is as good as none, so it is asked for again and blocks nothing.
func (s Slot[A]) Answer() (A, bool) {
	var answer, none A
	if len(s.answers) == 0 || json.Unmarshal(s.answers[len(s.answers)-1], &answer) != nil {
		return none, false
	}
	return answer, true
}

// Put saves question in slot, with the schema that an answer must fit.
func Put[A, Q any](ctx context.Context, slot Slot[A], question Q) error {
	value, err := json.Marshal(question)
	if err != nil {
		return fmt.Errorf("saving the question: %w", err)
	}
	anyJSON := map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.RawMessage](): {}}
	schema, err := jsonschema.For[A](&jsonschema.ForOptions{TypeSchemas: anyJSON})
	if err != nil {
		return fmt.Errorf("saving the question: %w", err)
	}
	if reflect.TypeFor[A]().Kind() == reflect.Slice && slices.Contains(schema.Types, "array") {
		schema.Type, schema.Types = "array", nil // null would pass for an empty list that nobody chose
	}
	note := asked{Question: Question{ID: slot.id, Value: value, Schema: schema}, Refused: len(slot.answers)}
	for _, task := range graph.Running(ctx) {
		note.Path = append(note.Path, task.Node)
	}
	return checkpoint.Note(ctx, slot.place, kindQuestion, note)
}
