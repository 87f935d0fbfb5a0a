// Package observe lets a caller see each request that a provider's model sends.
// One reply can take three, and the caller of the model sees only the last outcome.
//
// Role: runtime.
package observe

import (
	"context"
	"net/http"
	"time"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// Attempt is one request and its outcome. It holds none of the request's headers,
// and so no key.
type Attempt struct {
	Model  string
	Number int         // counted from 1 for each reply
	Body   []byte      // the request's JSON, as it was sent
	Status int         // of the response; 0 if there was none
	Header http.Header // of the response
	Took   time.Duration
	Usage  message.Usage // as far as the server gave it, even for an attempt that failed
	Err    error         // nil if the attempt gave a reply
}

type key struct{}

// With returns a context under which watch is called after each attempt, before
// the observers that ctx already has. The model waits for it, and tasks that run
// at once call it at once.
func With(ctx context.Context, watch func(Attempt)) context.Context {
	return context.WithValue(ctx, key{}, func(a Attempt) {
		watch(a)
		Report(ctx, a)
	})
}

// Report hands a to the observers of ctx, if it has any.
func Report(ctx context.Context, a Attempt) {
	if watch, ok := ctx.Value(key{}).(func(Attempt)); ok {
		watch(a)
	}
}
