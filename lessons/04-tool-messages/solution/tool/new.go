package tool

import (
	"context"
	"encoding/json"
	"fmt"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/plainjson"
)

// New makes a tool from a typed function. Its spec has the name, the description
// and the JSON of SchemaOf[In] as its parameters. New fails if SchemaOf does.
//
// The tool's Run validates the arguments and decodes them into a new In. If
// either fails, it returns an error that wraps ErrBadArguments and holds the
// cause, and fn does not run. Otherwise it calls fn, passing its context on, and
// returns fn's error or fn's result: a string as it is, and anything else as
// JSON. A result that has no JSON is an error.
func New[In, Out any](name, description string, fn func(context.Context, In) (Out, error)) (Tool, error) {
	schema, err := SchemaOf[In]()
	if err != nil {
		return Tool{}, fmt.Errorf("tool %s: %w", name, err)
	}
	run := func(ctx context.Context, args json.RawMessage) (string, error) {
		if err := schema.Validate(args); err != nil {
			return "", fmt.Errorf("%w: %w", ErrBadArguments, err)
		}
		var in In
		if err := json.Unmarshal(args, &in); err != nil {
			return "", fmt.Errorf("%w: %w", ErrBadArguments, err)
		}
		out, err := fn(ctx, in)
		if err != nil {
			return "", err
		}
		if text, ok := any(out).(string); ok {
			return text, nil
		}
		encoded, err := plainjson.Marshal(out) // json.Marshal would write < as \u003c
		return string(encoded), err
	}
	return Tool{Spec: llm.ToolSpec{Name: name, Description: description, Parameters: schema.JSON}, Run: run}, nil
}
