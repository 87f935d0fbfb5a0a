package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
)

// send has go-openai make the request, and returns the response unread.
func send(ctx context.Context, config Config, request outgoing) (*http.Response, error) {
	beneath := &tap{client: config.HTTP, request: request}
	api := wire.New(wire.Config{BaseURL: strings.TrimRight(config.BaseURL, "/"), APIKey: config.APIKey, HTTP: &http.Client{Transport: beneath}}).API
	var err error
	if config.NoStream { // either way go-openai reads an empty body, and its result means nothing
		_, err = api.CreateChatCompletion(ctx, request.body)
	} else {
		_, err = api.CreateChatCompletionStream(ctx, request.body)
	}
	if beneath.response != nil {
		return beneath.response, nil
	}
	for wrapper := new(url.Error); errors.As(err, &wrapper); {
		err = wrapper.Err // without the URL, which may hold a secret
	}
	if !beneath.sent {
		return nil, &Error{Kind: BadRequest, Message: "the request was not sent: " + err.Error(), advice: "Check the model's name, its settings and the base URL."}
	}
	return nil, Failure{Message: "no connection: " + err.Error()}.asError()
}

// tap sits under go-openai for one request. It adds what the library's types
// have no room for, and keeps the response.
type tap struct {
	client   *http.Client
	request  outgoing
	sent     bool
	response *http.Response
}

func (t *tap) RoundTrip(request *http.Request) (*http.Response, error) {
	request, err := t.request.withExtras(request)
	if err != nil {
		return nil, err
	}
	t.sent = true
	response, err := t.client.Do(request) // attempt closes the body
	if err != nil {
		return nil, err
	}
	t.response = response
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, nil
}

type object = map[string]json.RawMessage

// withExtras returns request with the extras written into its JSON.
func (out outgoing) withExtras(request *http.Request) (*http.Request, error) {
	if len(out.extras) == 0 {
		return request, nil
	}
	var body object
	var messages []object
	err := json.NewDecoder(request.Body).Decode(&body)
	if err = errors.Join(err, json.Unmarshal(body["messages"], &messages)); err != nil {
		return nil, err
	}
	encode := func(value any) json.RawMessage {
		data, failure := json.Marshal(value)
		err = errors.Join(err, failure)
		return data
	}
	for i, more := range out.extras {
		if len(more.details) > 0 {
			messages[i]["reasoning_details"] = encode(more.details)
		}
		var calls []object
		if len(more.calls) > 0 && json.Unmarshal(messages[i]["tool_calls"], &calls) == nil {
			for j, extra := range more.calls {
				calls[j]["extra_content"] = extra
			}
			messages[i]["tool_calls"] = encode(calls)
		}
	}
	body["messages"] = encode(messages)
	data := encode(body)
	request = request.Clone(request.Context())
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(data)), int64(len(data))
	return request, err
}
