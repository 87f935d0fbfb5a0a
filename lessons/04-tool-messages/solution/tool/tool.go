// Package tool lets a model ask for Go functions to be run.
//
// A model runs nothing. It is shown each tool's name, description and schema,
// and may reply with a call. A [Toolbox] runs the call and makes the tool
// message that answers it.
//
// There are two sorts of failure, and they go to different readers. A failed
// call is news for the model, which may try again, so it becomes a tool message.
// Only the end of the run itself becomes a Go error.
//
// Role: runtime.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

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

// Toolbox is the set of tools that one agent offers.
type Toolbox struct {
	tools map[string]Tool
	specs []llm.ToolSpec
}

var validName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// NewToolbox refuses tools that a server would refuse, or could not tell apart.
func NewToolbox(tools ...Tool) (*Toolbox, error) {
	box := &Toolbox{tools: make(map[string]Tool, len(tools))}
	for _, t := range tools {
		name := t.Spec.Name
		switch _, taken := box.tools[name]; {
		case !validName.MatchString(name):
			return nil, fmt.Errorf("tool name %q must be 1 to 64 letters, digits, _ or -", name)
		case taken:
			return nil, fmt.Errorf("two tools are named %q: rename one", name)
		case t.Run == nil:
			return nil, fmt.Errorf("tool %q has no Run function", name)
		}
		t = t.guarded()
		box.tools[name] = t
		box.specs = append(box.specs, t.Spec)
	}
	return box, nil
}

// Find returns the tool with this name, if there is one.
func (b *Toolbox) Find(name string) (Tool, bool) {
	t, ok := b.tools[name]
	return t, ok
}

// Specs returns what the model is told about the tools, in the order given.
func (b *Toolbox) Specs() []llm.ToolSpec { return slices.Clip(b.specs) }

// Names returns the names of the tools, in the order given.
func (b *Toolbox) Names() []string {
	names := make([]string, len(b.specs))
	for i, spec := range b.specs {
		names[i] = spec.Name
	}
	return names
}
