// Package wirecase holds faults that providers are reported to have, each as the
// bytes that a server sends and what one call of a model must make of them. The
// bytes were written to show the fault, and are not recordings.
//
// Role: test support.
package wirecase

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"reflect"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/mock"
)

//go:embed cases/*.json
var files embed.FS

// Case is one fault.
type Case struct {
	Name, About string
	Stream      bool         // whether the client asks for a stream
	Replies     []mock.Reply // one for each request; the last repeats
	Want        Want
}

// Want is the right outcome of a case, retries included.
type Want struct {
	Requests  int
	MinWaitMS int    `json:"min_wait_ms"`
	Error     string // the kind; if set, there is no message
	Content   string
	Reasoning string
	ToolCalls []mock.Call `json:"tool_calls"` // an empty id stands for any that is new
	Usage     *message.Usage
}

// All returns the cases, in the order of their names.
func All() ([]Case, error) {
	names, err := fs.Glob(files, "cases/*.json")
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(names))
	for i, name := range names {
		data, err := files.ReadFile(name)
		if err = cmp.Or(err, json.Unmarshal(data, &cases[i])); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return cases, nil
}

// Compare returns w and reply as two texts, which are equal if reply is right.
func (w Want) Compare(reply message.AIMessage) (want, got string) {
	const form, callForm = "text %q\nreasoning %q", "\ncall %s %s %s"
	want, got = fmt.Sprintf(form, w.Content, strings.TrimSpace(w.Reasoning)), fmt.Sprintf(form, reply.Text(), reply.Reasoning)
	for _, call := range w.ToolCalls {
		want += fmt.Sprintf(callForm, cmp.Or(call.ID, "(new id)"), call.Name, call.Arguments)
	}
	taken := map[string]bool{"": true}
	for i, call := range reply.ToolCalls {
		id, arguments := call.ID, cmp.Or(call.InvalidArgs, string(call.Args))
		if i < len(w.ToolCalls) && w.ToolCalls[i].ID == "" && !taken[id] {
			id = "(new id)"
		}
		if i < len(w.ToolCalls) && sameJSON(w.ToolCalls[i].Arguments, arguments) {
			arguments = w.ToolCalls[i].Arguments
		}
		taken[call.ID] = true
		got += fmt.Sprintf(callForm, id, call.Name, arguments)
	}
	if w.Usage != nil {
		want, got = want+fmt.Sprintf("\nusage %+v", *w.Usage), got+fmt.Sprintf("\nusage %+v", reply.Usage)
	}
	return want, got
}

func sameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}
