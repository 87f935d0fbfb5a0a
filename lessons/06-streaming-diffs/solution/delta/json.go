package delta

import (
	"encoding/json"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

// JSON returns an event of one of the modes in All as other programs read it. Its
// text is under "token", "reasoning" or "arguments", beside where it came from.
func JSON[S, U any](event stream.Event[S, U]) (json.RawMessage, error) {
	line := struct {
		Path      []graph.Task `json:"path,omitempty"`
		Node      string       `json:"node"`
		Task      int          `json:"task"`
		MessageID string       `json:"message_id,omitempty"`
		CallID    string       `json:"call_id,omitempty"`
		Tool      string       `json:"tool,omitempty"`
		Token     string       `json:"token,omitempty"`
		Reasoning string       `json:"reasoning,omitempty"`
		Arguments *string      `json:"arguments,omitempty"` // a call's first fragment may be empty
	}{Path: event.Path, Node: event.Node, Task: event.Task.ID, MessageID: event.MessageID, CallID: event.CallID, Tool: event.Tool}
	switch event.Mode {
	case Reasoning:
		line.Reasoning = event.Text
	case Arguments:
		line.Arguments = &event.Text
	default:
		line.Token = event.Text
	}
	return json.Marshal(line)
}
