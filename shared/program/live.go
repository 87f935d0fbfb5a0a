package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	// A large model on a small machine can think for minutes before it answers.
	patience     = 10 * time.Minute
	maxErrorBody = 1 << 20
)

// A liveTransport carries requests to a real server, and remembers how the
// last one went, so that a failure can say which setting to mend.
type liveTransport struct {
	endpoint Endpoint
	network  *http.Transport

	mu   sync.Mutex
	last outcome
}

type outcome struct {
	unreachable bool
	status      int
	contentType string
}

func newLiveTransport(e Endpoint) *liveTransport {
	return &liveTransport{endpoint: e, network: &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		ForceAttemptHTTP2:     true,
		TLSHandshakeTimeout:   30 * time.Second,
		ResponseHeaderTimeout: patience,
		IdleConnTimeout:       time.Minute,
	}}
}

// RoundTrip also takes the key out of a refusal, before any code that might
// store or forward the refusal has seen it.
func (t *liveTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.network.RoundTrip(request)
	if err != nil {
		t.note(outcome{unreachable: request.Context().Err() == nil})
		return nil, err
	}
	t.note(outcome{status: response.StatusCode, contentType: response.Header.Get("Content-Type")})
	if response.StatusCode >= http.StatusBadRequest {
		original := response.Body
		defer original.Close()
		body, _ := io.ReadAll(io.LimitReader(original, maxErrorBody)) // a refusal that is cut off is still a refusal
		text := secret(t.endpoint.APIKey).hideInProse(string(body))
		response.Body, response.ContentLength = io.NopCloser(strings.NewReader(text)), int64(len(text))
	}
	return response, nil
}

func (t *liveTransport) note(o outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = o
}

func (t *liveTransport) close() {
	if t != nil {
		t.network.CloseIdleConnections()
	}
}

// advice says what to do about err, or nothing if the server is not to blame.
func (t *liveTransport) advice(err error) string {
	if t == nil {
		return ""
	}
	t.mu.Lock()
	last := t.last
	t.mu.Unlock()
	key := secret(t.endpoint.APIKey)
	baseURL, model := key.hide(t.endpoint.BaseURL), key.hide(t.endpoint.Model)
	_, notJSON := errors.AsType[*json.SyntaxError](err)
	knownType := strings.Contains(last.contentType, "json") || strings.Contains(last.contentType, "event-stream")

	switch status := last.status; {
	case last.unreachable:
		return fmt.Sprintf("Nothing answered at %s. Check OPENAI_BASE_URL, and that the server is running.", baseURL)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Sprintf("The server refused the key. Set OPENAI_API_KEY to one that is valid for %s.", baseURL)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return fmt.Sprintf("The server knows no such path or model. Check OPENAI_BASE_URL (%s; most end in /v1) and OPENAI_MODEL (%s).", baseURL, model)
	case status == http.StatusPaymentRequired || status == http.StatusTooManyRequests:
		return "The account behind OPENAI_API_KEY is over a limit. Check its credit, or wait and try again."
	case status >= http.StatusInternalServerError:
		return fmt.Sprintf("The server at OPENAI_BASE_URL (%s) failed. Try again later.", baseURL)
	case status >= http.StatusBadRequest:
		return fmt.Sprintf("The server refused the request. Mend what it names, and check that OPENAI_MODEL (%s) is a chat model that can do what was asked.", model)
	case status != 0 && (notJSON || !knownType):
		return fmt.Sprintf("The answer from %s was not JSON. Set OPENAI_BASE_URL to the provider's API, not its web site; most end in /v1.", baseURL)
	}
	return ""
}
