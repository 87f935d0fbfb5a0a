// Package chatclient talks to the chat service as a page does. Tests and
// benchmarks use it, here and in lesson 15.
//
// Role: example.
package chatclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/08-chat-service/solution/route"
	"example.com/agent-workbook/lessons/08-chat-service/solution/sse"
)

// Client calls one server.
type Client struct {
	URL  string       // http://HOST:PORT
	HTTP *http.Client // nil for http.DefaultClient
}

// Error is a failure that the server reported. In an "error" event, Status is 200.
type Error struct {
	Status               int
	Kind, Message, Field string
}

func (e *Error) Error() string { return fmt.Sprintf("%d %s: %s", e.Status, e.Kind, e.Message) }

// ErrorKind returns the kind that the server gave.
func (e *Error) ErrorKind() string { return e.Kind }

// User returns a user's page message.
func User(id, text string) message.ChatMessage {
	return message.ChatMessage{ID: id, Role: message.RoleUser, Content: text}
}

// Chat sends messages and returns the answer, with every event that came.
func (c Client) Chat(ctx context.Context, thread string, messages ...message.ChatMessage) (message.ChatMessage, []sse.Event, error) {
	var answer message.ChatMessage
	events, err := Post(ctx, c, "/api/chat", route.ChatRequest{ThreadID: thread, Messages: messages})
	if err != nil {
		return answer, events, err
	}
	if len(events) == 0 || events[len(events)-1].Name != "done" {
		return answer, events, fmt.Errorf("the stream did not end with done, after %d events", len(events))
	}
	err = json.Unmarshal([]byte(events[len(events)-1].Data), &answer)
	return answer, events, err
}

// Messages returns what a reload shows.
func (c Client) Messages(ctx context.Context, thread string) ([]message.ChatMessage, error) {
	return Get[[]message.ChatMessage](ctx, c, "/api/threads/"+url.PathEscape(thread)+"/messages")
}

// Post sends body to a route that answers with events, and reads them all.
func Post[T any](ctx context.Context, c Client, path string, body T) ([]sse.Event, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	response, err := c.call(ctx, http.MethodPost, path, data)
	if err != nil {
		return nil, err
	}
	defer response.Close()
	var events []sse.Event
	for event, err := range sse.Read(response) {
		if err != nil {
			return events, err
		}
		if events = append(events, event); event.Name == "error" {
			return events, errorIn(http.StatusOK, []byte(event.Data))
		}
	}
	return events, nil
}

// Get returns the JSON at path.
func Get[T any](ctx context.Context, c Client, path string) (T, error) {
	var value T
	response, err := c.call(ctx, http.MethodGet, path, nil)
	if err != nil {
		return value, err
	}
	defer response.Close()
	err = json.NewDecoder(response).Decode(&value)
	return value, err
}

func (c Client) call(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := cmp.Or(c.HTTP, http.DefaultClient).Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	return nil, errorIn(response.StatusCode, text)
}

func errorIn(status int, body []byte) *Error {
	var f route.Failure
	if json.Unmarshal(body, &f) != nil {
		f.Error.Message = string(body)
	}
	return &Error{Status: status, Kind: f.Error.Kind, Message: f.Error.Message, Field: f.Error.Field}
}
