package tool

import (
	"context"

	"example.com/agent-workbook/shared/exercise"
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
	// TODO: get the schema of In (see schema.go), and fill in an llm.ToolSpec.
	// TODO: write a Run that validates, decodes, calls fn and encodes the result.
	// TODO: shared/plainjson has a Marshal that keeps <, > and & readable.
	return Tool{}, exercise.Unsolved("4.1")
}
