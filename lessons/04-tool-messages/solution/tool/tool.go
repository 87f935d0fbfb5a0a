// Package tool lets a model ask for Go functions to be run.
//
// A model runs nothing. It is shown each tool's name, description and schema,
// and may reply with a call. A [Toolbox] runs the call and makes the tool
// message that answers it.
//
// There are two sorts of failure, and they go to different readers. A failed
// call goes to the model, which may try again, so it becomes a tool message.
// Only the end of the run itself becomes a Go error.
//
// Role: runtime.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Tool is a function that a model can ask for. Make one with New, or by hand
// if its arguments have no Go type.
type Tool struct {
	Spec llm.ToolSpec
	// Run gets a call's arguments, which are a JSON object, and returns the text
	// that the model will read. It may be called from several goroutines.
	Run func(ctx context.Context, args json.RawMessage) (string, error)
}

// ErrBadArguments means that a call's arguments do not fit the tool's schema.
var ErrBadArguments = errors.New("bad arguments")

// Must returns t, and panics if err is not nil. It suits a tool whose types are
// fixed in the source, where an error is a bug: Must(New(…)).
func Must(t Tool, err error) Tool {
	if err != nil {
		panic(err)
	}
	return t
}

// validName matches the names of tools that servers accept.
var validName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
