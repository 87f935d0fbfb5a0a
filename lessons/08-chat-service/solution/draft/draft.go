// Package draft lets a page show a structured answer while it is being written.
//
// Such an answer is a tool call, so its reply has no text and sends no tokens.
// But the call's arguments arrive in fragments. This package listens to them on
// their way to the model's client, and sends the text of one field as tokens.
//
// Those tokens are a draft. The answer has not been checked yet, and may be
// refused. Only the message that ends the turn counts.
//
// Role: runtime.
package draft

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"

	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
)

// Streaming returns a copy of client that hands stream.Token the text of one
// field of each structured answer that it receives. Give it to the model's client.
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
	response, err := t.next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusOK {
		response.Body = &listener{ReadCloser: response.Body, ctx: request.Context(), text: fieldText{field: t.field}}
	}
	return response, err
}

// listener is a response's body that reads along. It changes no byte, and leaves
// whatever it cannot make sense of to the client.
type listener struct {
	io.ReadCloser
	ctx context.Context

	line   []byte // the start of a line whose end has not come
	answer *int   // the index of the first call that gives an answer
	text   fieldText
}

func (l *listener) Read(p []byte) (int, error) {
	n, err := l.ReadCloser.Read(p)
	for piece := range bytes.Lines(p[:n]) {
		if l.line = append(l.line, piece...); bytes.HasSuffix(piece, []byte("\n")) {
			l.hear(l.line)
			l.line = l.line[:0]
		}
	}
	return n, err
}

func (l *listener) hear(line []byte) {
	var chunk openai.ChatCompletionStreamResponse
	data, isData := bytes.CutPrefix(line, []byte("data:"))
	if !isData || !bytes.Contains(data, []byte(`"tool_calls"`)) || json.Unmarshal(data, &chunk) != nil || len(chunk.Choices) == 0 {
		return
	}
	for _, fragment := range chunk.Choices[0].Delta.ToolCalls {
		index := chunks.IndexOf(fragment)
		if l.answer == nil && fragment.Function.Name == structured.ToolName {
			l.answer = &index
		}
		if l.answer != nil && *l.answer == index {
			stream.Token(l.ctx, l.text.add(fragment.Function.Arguments))
		}
	}
}
