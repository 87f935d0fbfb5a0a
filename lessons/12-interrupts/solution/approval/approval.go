// Package approval puts a person between a model and a tool that cannot be undone.
//
// Role: runtime.
package approval

import (
	"encoding/json"

	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/plainjson"
)

// Request is the question that a person is asked about one call.
type Request struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args"`
}

// Decision is their answer. To edit a call, approve it with other Args.
type Decision struct {
	Approve bool                       `json:"approve"`
	Args    map[string]json.RawMessage `json:"args,omitempty"`   // if any, in place of all the model's
	Reason  string                     `json:"reason,omitempty"` // for the model, if the call is rejected
}

// ArgsJSON returns Args as a tool takes them. A model will read them too, so
// unlike json.Marshal it leaves <, > and & as the person typed them.
func (d Decision) ArgsJSON() (json.RawMessage, error) {
	return plainjson.Marshal(d.Args)
}

// ErrSharedTask means that a call that needs approval is not alone in its task.
// The calls before it would run again after the pause.
var ErrSharedTask = errkind.New(errkind.SharedTask, "approval needs a task for each call: use percall.Split on the agent")
