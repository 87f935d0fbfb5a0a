// Package statetest finds states and updates that change when a thread is
// reloaded.
//
// A thread is saved as JSON, and JSON does not keep everything. An unexported
// field comes back empty, and an int in a field of type any comes back as a
// float64. Nothing fails when that happens, so check your own types in a test:
//
//	if err := statetest.CheckRun(t.Context(), g.Start(input)); err != nil {
//		t.Fatal(err)
//	}
//
// Role: test support.
package statetest

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// CheckRun takes run to its end, and calls Check on each update and each state.
// It returns the first error, which may be the run's own.
func CheckRun[S, U any](ctx context.Context, run graph.Run[S, U]) error {
	for step, err := range run(ctx) {
		if err != nil {
			return err
		}
		for _, write := range step.Writes {
			if err := Check(write.Update); err != nil {
				return fmt.Errorf("the update from %s: %w", write.Node, err)
			}
		}
		if err := Check(step.State); err != nil {
			return fmt.Errorf("the state: %w", err)
		}
	}
	return nil
}

// Check saves value as JSON and loads it again. Its error names each part that
// changed. It can see only what value holds, so fill in every field.
//
// An empty slice or map counts as equal to a nil one, and a json.RawMessage to
// one with the same meaning.
func Check[T any](value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("%T cannot be saved: %w", value, err)
	}
	var loaded T
	if err := json.Unmarshal(data, &loaded); err != nil {
		return fmt.Errorf("%T can be saved, but not loaded: %w", value, err)
	}
	var found changes
	same := cmp.Equal(value, loaded,
		cmp.Exporter(func(reflect.Type) bool { return true }),
		cmpopts.IgnoreUnexported(chat.State{}), // a cache, which Reduce makes again
		cmpopts.EquateEmpty(),
		cmp.FilterValues(areJSON, cmp.Transformer("JSON", meaning)),
		cmp.Reporter(&found))
	if same {
		return nil
	}
	return fmt.Errorf("%T changes when it is reloaded:\n%s", value, strings.Join(found.lines, "\n"))
}

func areJSON(a, b json.RawMessage) bool { return json.Valid(a) && json.Valid(b) }

func meaning(data json.RawMessage) any {
	var value any
	_ = json.Unmarshal(data, &value) // areJSON has checked it
	return value
}

// changes collects a line for each difference that cmp finds.
type changes struct {
	path  cmp.Path
	lines []string
}

func (c *changes) PushStep(step cmp.PathStep) { c.path = append(c.path, step) }
func (c *changes) PopStep()                   { c.path = c.path[:len(c.path)-1] }

func (c *changes) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	name := "value"
	for _, step := range c.path {
		switch step.(type) {
		case cmp.StructField, cmp.SliceIndex, cmp.MapIndex:
			name += step.String()
		}
	}
	saved, loaded := c.path.Last().Values()
	c.lines = append(c.lines, fmt.Sprintf("%s was %s, and came back as %s", name, describe(saved), describe(loaded)))
}

func describe(v reflect.Value) string {
	if !v.IsValid() {
		return "nothing"
	}
	if v.Kind() == reflect.Interface && !v.IsNil() {
		return fmt.Sprintf("%#v (%s)", v.Elem(), v.Elem().Type())
	}
	return fmt.Sprintf("%#v", v)
}
