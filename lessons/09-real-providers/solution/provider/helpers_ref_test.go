package provider_test

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
)

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func over(f transport) provider.Config {
	return provider.Config{BaseURL: "http://model.invalid/v1", Model: "forecaster", HTTP: &http.Client{Transport: f}}
}

// serving answers one request with status 200 and this body.
func serving(body io.Reader) provider.Config {
	return over(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body)}, nil
	})
}

// watch asks model, and hands each token to show.
func watch(ctx context.Context, model llm.Model, show func(string)) (reply message.AIMessage, err error) {
	run := func(ctx context.Context) iter.Seq2[graph.Step[int, int], error] {
		return func(func(graph.Step[int, int], error) bool) { reply, err = model(ctx, question) }
	}
	for event, failure := range stream.Events(ctx, run, stream.Tokens) {
		if failure != nil {
			return reply, failure
		}
		show(event.Text)
	}
	return reply, err
}

// ask returns model's reply and all its tokens.
func ask(ctx context.Context, model llm.Model) (message.AIMessage, string, error) {
	var shown strings.Builder
	reply, err := watch(ctx, model, func(token string) { shown.WriteString(token) })
	return reply, shown.String(), err
}

func event(data string) string { return "data: " + data + "\n\n" }

func delta(fields string) string { return event(`{"choices":[{"delta":{` + fields + `}}]}`) }

func says(text string) string {
	quoted, _ := json.Marshal(text)
	return delta(`"content":` + string(quoted))
}

func ends(reason string) string { return event(`{"choices":[{"finish_reason":"` + reason + `"}]}`) }

const done = "data: [DONE]\n\n"
