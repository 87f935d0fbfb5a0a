// Package provider is a model that copes with real servers.
//
// Many servers claim OpenAI's protocol, and each speaks a dialect of it. [Once]
// makes one attempt at a reply in any of them, and returns a whole message or an
// [*Error]. All else wraps it:
//
//	model := provider.Budget(provider.Fallback(provider.New(big), provider.New(small)), 50_000)
//
// go-openai builds, checks and signs each request. The response is read beneath
// it, because the library drops headers, [DONE], errors inside a 200 and every
// field that it does not know.
//
// Role: runtime.
package provider

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"reflect"
	"sync/atomic"
	"time"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// DefaultTimeout is how long a server may go without adding to its reply.
const DefaultTimeout = 2 * time.Minute

// Config says where a model is, and how to ask it.
type Config struct {
	BaseURL  string // up to and including /v1
	APIKey   string
	Model    string
	HTTP     *http.Client  // nil for http.DefaultClient
	NoStream bool          // ask for whole replies
	Timeout  time.Duration // the longest wait for the next piece of a reply; 0 for DefaultTimeout
}

// New returns the model that config names, with retries. One reply takes at most
// three requests, mended ones included.
func New(config Config) llm.Model {
	model := Retry(Once(config))
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		return model(context.WithValue(ctx, tallyKey{}, new(tally)), request)
	}
}

const maxRequests = 3

// tally counts the requests for one reply, across its attempts.
type tally struct{ sent, mended int }

type tallyKey struct{}

// Once returns the model that config names, without retries. Text goes to
// stream.Token as it arrives. A failure of the call is an [*Error], unless the
// context has ended: then it is the context's error.
//
// A server may refuse a history that another wrote. If its refusal names a rule
// that the request can be made to keep, Once sends the mended request at once,
// and keeps that rule from then on. It stops at three requests.
func Once(config Config) llm.Model {
	config.HTTP = cmp.Or(config.HTTP, http.DefaultClient)
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	var learnt atomic.Uint32
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		count, shared := ctx.Value(tallyKey{}).(*tally)
		if !shared {
			count = new(tally)
		}
		rules := rule(learnt.Load())
		next, err := prepare(config, request, rules)
		for ; err == nil; count.mended++ {
			sent := next
			count.sent++
			reply, failure := attempt(ctx, config, sent)
			refusal, ok := errors.AsType[*Error](failure)
			if !ok {
				return reply, failure
			}
			rules |= ruleBehind(refusal, rules)
			refusal.hide(config.APIKey)
			spent := count.sent >= maxRequests
			refusal.Final = refusal.Final || spent && count.mended > 0 // Retry did not see the mended ones
			if next, err = prepare(config, request, rules); reflect.DeepEqual(next, sent) {
				return message.AIMessage{}, refusal
			}
			if learnt.Or(uint32(rules)); spent {
				return message.AIMessage{}, refusal
			}
		}
		return message.AIMessage{}, err
	}
}
