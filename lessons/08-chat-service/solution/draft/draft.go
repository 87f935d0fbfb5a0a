// Package draft lets a page show a structured answer while it is being written.
//
// Such an answer is a tool call, so its reply has no text and sends no tokens.
// But the call's arguments arrive in fragments. This package watches them, and
// sends the text of one field as tokens.
//
// Those tokens are a draft. The answer has not been checked yet, and may be
// refused. Only the message that ends the turn counts.
//
// Role: runtime.
package draft

import (
	"cmp"
	"net/http"

	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/delta"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
)

// Streaming returns a copy of client that sends, as tokens, the text of one field
// of each structured answer. Give it to a model that streams through package
// delta, as chunks.Model and lesson 09's do.
func Streaming(client *http.Client, field string) *http.Client {
	streaming := *client
	streaming.Transport = transport{cmp.Or(client.Transport, http.DefaultTransport), field}
	return &streaming
}

type transport struct {
	next  http.RoundTripper
	field string
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if reply := delta.Current(request.Context()); reply != nil {
		watch(reply, t.field)
	}
	return t.next.RoundTrip(request)
}

// watch drafts the first call of reply that gives an answer.
func watch(reply *delta.Reply, field string) {
	text := fieldText{field: field}
	var answer *delta.Call
	reply.Watch(func(call delta.Call, fragment string) {
		if answer == nil && call.Tool == structured.ToolName {
			answer = &call
		}
		if answer != nil && answer.Index == call.Index {
			reply.Text(text.add(fragment))
		}
	})
}
