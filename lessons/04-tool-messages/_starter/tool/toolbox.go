package tool

import (
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/exercise"
)

// Toolbox is the set of tools that one agent offers. It never changes, so any
// number of runs can share it.
type Toolbox struct {
	// TODO: choose the fields. Tools are found by name, and offered in order.
}

// NewToolbox returns a toolbox that holds t.guarded() for each tool t. It fails,
// with an error that holds the tool's name, if a name does not match validName,
// if two tools have one name, or if a tool has no Run function.
func NewToolbox(tools ...Tool) (*Toolbox, error) {
	// TODO: refuse a tool that cannot work, and keep the others (see guard.go and tool.go).
	return nil, exercise.Unsolved("4.6")
}

// Find returns the tool with exactly this name, if there is one.
func (b *Toolbox) Find(name string) (Tool, bool) {
	// TODO: look the tool up.
	return Tool{}, false
}

// Specs returns what a request tells the model about the tools, in the order
// given. The caller may change the list, or append to it.
func (b *Toolbox) Specs() []llm.ToolSpec {
	// TODO: list the specs.
	return nil
}

// Names returns the names of the tools, in the order given.
func (b *Toolbox) Names() []string {
	// TODO: list the names.
	return nil
}
