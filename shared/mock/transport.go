package mock

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/jarcoal/httpmock"
)

// BaseURL goes with Model.HTTPClient. Its host can never resolve, so a client
// that lacks the mock's transport reaches nobody.
const BaseURL = "http://mock.invalid/v1"

// HTTPClient returns a client whose every request goes to the model, in memory.
// Replies stream and can be cancelled as over a network, and it works inside
// testing/synctest. It has an httpmock transport of its own, so parallel tests
// do not meet.
func (m *Model) HTTPClient() *http.Client {
	transport := httpmock.NewMockTransport()
	transport.RegisterNoResponder(m.respondThroughPipe)
	return &http.Client{Transport: uncancelled{transport}}
}

// OpenBodies counts the response bodies that HTTPClient has handed out and
// nobody has closed. An error's body counts as closed once it is read to its
// end, which is all that go-openai does with one when a stream fails to open.
func (m *Model) OpenBodies() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.bodies)
}

// CloseBodies closes the bodies that OpenBodies counts, which ends the
// goroutines that write to them.
func (m *Model) CloseBodies() {
	m.mu.Lock()
	open := slices.Collect(maps.Keys(m.bodies))
	m.mu.Unlock()
	for _, body := range open {
		body.release()
	}
}

// uncancelled hides a request's cancellation from httpmock, which would race it
// against the responder and drop the losing response unclosed. The responder
// gets the request as it was, and watches the context itself.
type uncancelled struct{ next http.RoundTripper }

type originalRequest struct{}

func (u uncancelled) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := context.WithValue(context.Background(), originalRequest{}, req)
	return u.next.RoundTrip((&http.Request{Method: req.Method, URL: req.URL, Header: req.Header}).WithContext(ctx))
}

func (m *Model) respondThroughPipe(req *http.Request) (*http.Response, error) {
	if original, ok := req.Context().Value(originalRequest{}).(*http.Request); ok {
		req = original
	}
	if req.Body != nil {
		// The handler has read what it wants before it sends a status.
		defer req.Body.Close()
	}
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(req.Context())
	served := req.WithContext(ctx)
	if served.Body == nil {
		served.Body = http.NoBody
	}

	reader, writer := io.Pipe()
	w := &pipeWriter{pipe: writer, header: http.Header{}, started: make(chan struct{})}
	body := &pipeBody{model: m, pipe: reader, cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(body.done)
		defer context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })()
		writer.CloseWithError(m.serveRecovering(w, served))
	}()

	select {
	case <-w.started:
	case <-body.done:
	}
	if w.status == 0 {
		defer cancel()
		_, err := reader.Read(nil) // why the handler gave up
		return nil, err
	}
	body.failure = w.status >= http.StatusBadRequest
	m.mu.Lock()
	m.bodies[body] = struct{}{}
	m.mu.Unlock()
	return &http.Response{
		Status: fmt.Sprintf("%d %s", w.status, http.StatusText(w.status)), StatusCode: w.status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: w.header, Body: body, ContentLength: -1, Request: req,
	}, nil
}

// serveRecovering runs the handler and returns the error that the client's
// next read gets, as net/http's server and transport would between them.
func (m *Model) serveRecovering(w http.ResponseWriter, r *http.Request) (err error) {
	defer func() {
		cause := recover()
		aborted, _ := cause.(error)
		switch {
		case r.Context().Err() != nil:
			err = r.Context().Err()
		case errors.Is(aborted, http.ErrAbortHandler):
			err = io.ErrUnexpectedEOF
		case cause != nil:
			err = fmt.Errorf("the mock panicked: %v", cause)
		}
	}()
	m.ServeHTTP(w, r)
	return nil
}

// pipeWriter is the handler's end of a response.
type pipeWriter struct {
	pipe    *io.PipeWriter
	header  http.Header
	status  int
	started chan struct{}
}

func (w *pipeWriter) Header() http.Header { return w.header }

func (w *pipeWriter) WriteHeader(status int) {
	if w.status == 0 {
		w.status = status
		close(w.started)
	}
}

func (w *pipeWriter) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	if len(p) == 0 {
		return 0, nil
	}
	return w.pipe.Write(p)
}

// Flush has nothing to do: a pipe has no buffer.
func (w *pipeWriter) Flush() {}

// pipeBody is the client's end of a response.
type pipeBody struct {
	model   *Model
	pipe    *io.PipeReader
	cancel  context.CancelFunc
	done    chan struct{}
	failure bool
}

func (b *pipeBody) Read(p []byte) (int, error) {
	n, err := b.pipe.Read(p)
	if err != nil && b.failure {
		b.release()
	}
	return n, err
}

func (b *pipeBody) Close() error {
	err := b.pipe.Close()
	b.release()
	return err
}

// release stops the handler and waits for it, so that no goroutine outlives the body.
func (b *pipeBody) release() {
	b.cancel()
	<-b.done
	b.model.mu.Lock()
	defer b.model.mu.Unlock()
	delete(b.model.bodies, b)
}
