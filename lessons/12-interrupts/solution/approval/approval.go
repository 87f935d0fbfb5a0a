// Package approval puts a person between a model and a tool that cannot be undone.
//
// Role: runtime.
package approval

import (
	"encoding/json"
	"strings"

	"example.com/agent-workbook/shared/errkind"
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
	escaped, err := json.Marshal(d.Args)
	if err != nil {
		return nil, err
	}
	// SetEscapeHTML would not do: Args comes back from the log escaped already.
	// The first pair keeps a backslash of the text from being taken for an escape's.
	plain := strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")
	return json.RawMessage(plain.Replace(string(escaped))), nil
}

// ErrSharedTask means that a call that needs approval is not alone in its task.
// The calls before it would run again after the pause.
var ErrSharedTask = errkind.New("shared_task", "approval needs a task for each call: use percall.Split on the agent")
