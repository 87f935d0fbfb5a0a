package tool

import (
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Toolbox is the set of tools that one agent offers. It never changes, so any
// number of runs can share it.
type Toolbox struct {
	tools map[string]Tool
	specs []llm.ToolSpec
}

// NewToolbox returns a toolbox that holds t.guarded() for each tool t. It fails,
// with an error that holds the tool's name, if a name does not match validName,
// if two tools have one name, or if a tool has no Run function.
func NewToolbox(tools ...Tool) (*Toolbox, error) {
	box := &Toolbox{tools: map[string]Tool{}}
	for _, t := range tools {
		name := t.Spec.Name
		_, taken := box.tools[name]
		switch {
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

// Find returns the tool with exactly this name, if there is one.
func (b *Toolbox) Find(name string) (Tool, bool) {
	t, ok := b.tools[name]
	return t, ok
}

// Specs returns what a request tells the model about the tools, in the order
// given. The caller may change the list, or append to it.
func (b *Toolbox) Specs() []llm.ToolSpec { return slices.Clone(b.specs) }

// Names returns the names of the tools, in the order given.
func (b *Toolbox) Names() []string {
	names := []string{}
	for _, spec := range b.specs {
		names = append(names, spec.Name)
	}
	return names
}
