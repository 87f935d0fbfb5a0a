package provider_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/mock"
)

var question = llm.Request{Messages: []message.BaseMessage{message.Human("What is the weather?")}}

// flaky is a model that fails with each of its errors in turn, and then answers.
type flaky struct {
	errs     []error
	answer   string
	asked    []time.Time
	requests []llm.Request
}

func (f *flaky) model(ctx context.Context, request llm.Request) (message.AIMessage, error) {
	f.asked, f.requests = append(f.asked, time.Now()), append(f.requests, request)
	if err := ctx.Err(); err != nil {
		return message.AIMessage{}, err
	}
	if n := len(f.asked); n <= len(f.errs) {
		return message.AIMessage{}, f.errs[n-1]
	}
	return message.AI(f.answer), nil
}

func (f *flaky) String() string {
	var lines []string
	for i, err := range f.errs {
		lines = append(lines, fmt.Sprintf("attempt %d  %s", i+1, describe(err)))
	}
	return strings.Join(append(lines, fmt.Sprintf("attempt %d  answers %q", len(lines)+1, f.answer)), "\n")
}

func describe(err error) string {
	failure, ok := errors.AsType[*provider.Error](err)
	if !ok {
		return fmt.Sprintf("fails with %q, which is no *Error", err)
	}
	text := "fails with the kind " + string(failure.Kind)
	if failure.RetryAfter > 0 {
		text += ", RetryAfter " + failure.RetryAfter.String()
	}
	if failure.Begun {
		text += ", Begun"
	}
	if failure.Final {
		text += ", Final"
	}
	if err.Error() != failure.Error() {
		text += ", wrapped in another error"
	}
	return text
}

func on(server *mock.Model, streamed bool) provider.Config {
	return provider.Config{BaseURL: mock.BaseURL, APIKey: "unused", Model: "forecaster", HTTP: server.HTTPClient(), NoStream: !streamed}
}
