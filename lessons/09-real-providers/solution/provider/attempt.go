package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

const (
	maxReplyBytes = 32 << 20
	maxErrorBytes = 1 << 20
	usageWait     = 3 * time.Second // how long a finished reply waits for its usage
)

// attempt sends one request and reads its response.
func attempt(caller context.Context, config Config, request outgoing) (message.AIMessage, error) {
	if err := caller.Err(); err != nil {
		return message.AIMessage{}, err
	}
	ctx, cancel := context.WithCancel(caller)
	defer cancel()
	r := reading{config: config, watchdog: time.AfterFunc(config.Timeout, cancel)}
	defer r.watchdog.Stop()

	response, err := send(ctx, config, request)
	var reply message.AIMessage
	if err == nil {
		defer response.Body.Close()
		reply, err = r.read(caller, response)
	}
	if caller.Err() != nil {
		return message.AIMessage{}, caller.Err()
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		if ctx.Err() != nil && (response == nil || r.broken) {
			failure = r.timedOut()
		}
		if failure.Begun = r.progress > 0; response != nil {
			failure.heed(response)
		}
		return message.AIMessage{}, failure
	}
	return reply, err
}

// reading is one response being read.
type reading struct {
	collector
	config   Config
	watchdog *time.Timer // cancels the request
	broken   bool        // the body ended in an error before the reply was complete
}

func (r *reading) read(ctx context.Context, response *http.Response) (message.AIMessage, error) {
	status := response.StatusCode
	if status >= http.StatusMultipleChoices {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // a refusal that is cut off is still a refusal
		return message.AIMessage{}, failureIn(body, status).asError()
	}
	for frame, err := range frames(http.MaxBytesReader(nil, response.Body, maxReplyBytes)) {
		if err != nil {
			if failure := r.cutShort(err); failure != nil {
				return message.AIMessage{}, failure
			}
			break
		}
		before, finished := r.progress, r.finish != ""
		if failure := r.take(frame, status); failure != nil {
			return message.AIMessage{}, failure
		}
		if r.done || ctx.Err() != nil {
			break
		}
		// Only progress winds the watchdog, so keep-alives cannot hold us for ever.
		// It rests while the text is shown: a slow reader is not a slow server.
		if r.progress > before || !finished && r.finish != "" {
			r.watchdog.Stop()
			stream.Token(ctx, r.gate.pass(r.content.String()))
			r.watchdog.Reset(r.patience())
		}
	}
	return r.reply(ctx)
}

func (r *reading) patience() time.Duration {
	if r.finish != "" {
		return min(r.config.Timeout, usageWait)
	}
	return r.config.Timeout
}

// take adds one frame to the reply, or returns the failure that it tells of.
func (r *reading) take(f frame, status int) *Error {
	if string(f.data) == doneMarker {
		r.done = true
		return nil
	}
	if f.failed {
		return failureIn(f.data, status).asError()
	}
	chunks, err := parseChunks(f.data)
	if err != nil {
		if failure, ok := firstFailure(chunks, status); ok {
			return failure.asError() // its other fields may be of any shape
		}
		if r.finish != "" {
			return nil // the reply is complete, whatever follows it
		}
		return Failure{Status: status, Message: "the reply cannot be read: " + string(f.data)}.asError()
	}
	streamed := r.progress > 0 || slices.ContainsFunc(chunks, func(c chunk) bool {
		return len(c.Choices) > 0 && c.Choices[0].Message == nil && c.Choices[0].Delta != nil
	})
	r.done = f.plain && !streamed
	for i := range chunks {
		r.add(&chunks[i])
		if failure, ok := chunks[i].failure(status); ok {
			return failure.asError()
		}
	}
	if r.finish == "error" {
		return Failure{Status: status, Message: "the server gave up in the middle of the reply"}.asError()
	}
	return nil
}

// cutShort deals with a body that ended in err. Mostly that is for Finish to judge.
func (r *reading) cutShort(err error) *Error {
	if r.finish != "" {
		return nil
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return &Error{
			Kind: Server, Final: true, Message: fmt.Sprintf("the reply is over the limit of %d MiB", maxReplyBytes>>20),
			advice: "Check that the base URL is a model server's, and set a token limit.",
		}
	}
	if _, garbled := errors.AsType[*json.SyntaxError](err); garbled {
		return Failure{Message: "the reply cannot be read: " + err.Error()}.asError()
	}
	r.broken = true
	return nil
}

// timedOut is not retried: the server may still be at work, and charge for it.
func (r *reading) timedOut() *Error {
	failure := &Error{
		Kind: Server, Final: true, Message: fmt.Sprintf("timed out after %s with nothing new from the server", r.config.Timeout),
		advice: "Try again, or raise the timeout for a slow model.",
	}
	if r.progress > 0 {
		failure.Kind = Truncated
	}
	return failure
}

func (r *reading) reply(ctx context.Context) (message.AIMessage, error) {
	reply, err := Finish(r.draft())
	if failure, ok := errors.AsType[*Error](err); ok && r.finish == "length" {
		failure.advice = "Nothing of it was kept. Raise the token limit, or ask for less."
	}
	if err != nil {
		return message.AIMessage{}, err
	}
	if text := reply.Text(); r.gate.shown < len(text) {
		stream.Token(ctx, text[r.gate.shown:])
	}
	return r.note.stamp(reply, r.config)
}
