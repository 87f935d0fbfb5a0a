package route_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/08-chat-service/solution/route"
	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/exercisetest"
)

// connection is a client that takes delay to read whatever is flushed to it.
type connection struct {
	*httptest.ResponseRecorder
	gone     bool
	delay    time.Duration
	deadline time.Time
	flushed  int
}

func connect() *connection { return &connection{ResponseRecorder: httptest.NewRecorder()} }

func (c *connection) SetWriteDeadline(t time.Time) error {
	c.deadline = t
	return nil
}

func (c *connection) FlushError() error {
	if c.gone {
		return errors.New("broken pipe")
	}
	if c.Body.Len() > c.flushed {
		if !c.deadline.IsZero() && time.Until(c.deadline) < c.delay {
			time.Sleep(time.Until(c.deadline)) // on a bubble's fake clock
			return os.ErrDeadlineExceeded
		}
		time.Sleep(c.delay)
	}
	c.flushed = c.Body.Len()
	c.Flush()
	return nil
}

// script yields an event of each name, and then failure if there is one.
type script struct {
	names   []string
	failure error
	before  func() // is called before each event
	read    int    // how many events were yielded
}

func (s *script) events(yield func(service.Event, error) bool) {
	for _, name := range s.names {
		if s.before != nil {
			s.before()
		}
		s.read++
		if !yield(service.Event{Name: name, Data: fmt.Appendf(nil, "%d", s.read)}, nil) {
			return
		}
	}
	if s.failure != nil {
		yield(service.Event{}, s.failure)
	}
}

// send calls Send from a route of the test's own. It returns the server's log too.
func send(x *exercisetest.T, c *connection, query string, events iter.Seq2[service.Event, error]) (log string, err error) {
	var logged bytes.Buffer
	server := route.New(route.Config{Log: slog.New(slog.NewTextHandler(&logged, nil)), Patience: 10 * time.Second})
	server.Handle("POST /test", func(w http.ResponseWriter, r *http.Request) error {
		err = server.Send(w, r, events)
		return nil
	})
	server.ServeHTTP(c, httptest.NewRequest(http.MethodPost, "http://localhost/test"+query, nil))
	x.Solved(err)
	return logged.String(), err
}

func TestExercise6_WritesEvents(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A client reads the status first, and a proxy holds back a response that does not say it is a stream.")
	name := x.Word()
	for _, c := range []struct{ query, want string }{
		{"", "event: " + name + "\ndata: 2\n\nevent: done\ndata: 4\n\n"},
		{"?detail", "event: step\ndata: 1\n\nevent: " + name + "\ndata: 2\n\nevent: progress\ndata: 3\n\nevent: done\ndata: 4\n\n"},
	} {
		x.Given("POST /test%s\nevents: step, %s, progress, done", c.query, name)
		client := connect()
		s := &script{names: []string{service.EventStep, name, service.EventProgress, service.EventDone}}
		s.before = func() {
			exercisetest.Equal(x, s.read > 0, client.Flushed, "The status must go out with the first event, even one that is not written, and not before.")
		}
		log, err := send(x, client, c.query, s.events)
		x.NoError(err, "Send failed on good events.")
		exercisetest.Equal(x, c.want, client.Body.String(), "The client got the wrong events.")
		sent := client.Result().Header
		exercisetest.Equal(x, "text/event-stream", sent.Get("Content-Type"), "The Content-Type is wrong, or was set after the status had gone.")
		exercisetest.Equal(x, "no", sent.Get("X-Accel-Buffering"), "X-Accel-Buffering is wrong, or was set after the status had gone.")
		x.True(!strings.Contains(log, "error="), "The log tells of an error, and there was none.")
	}
}

func TestExercise6_AnErrorIsAStatusOrAnEvent(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A response has one status. Before it has gone, an error can be a 409. After that, only an event can tell the client.")
	kind := x.Word()
	failure := errkind.New(kind, "it broke")

	x.Given("an error, before any event")
	client := connect()
	_, err := send(x, client, "", (&script{failure: failure}).events)
	x.ErrorIs(err, failure, "Send did not return the error.")
	x.True(!client.Flushed && client.Body.Len() == 0, "Send began the response, so the error can no longer be its status.")

	x.Given("a step, which is not written, and then an error of the kind %q", kind)
	client = connect()
	log, err := send(x, client, "", (&script{names: []string{service.EventStep}, failure: failure}).events)
	x.NoError(err, "Send returned an error after the status had gone. The server would write a second response into the first.")
	exercisetest.Equal(x, "event: error\ndata: "+`{"error":{"kind":"`+kind+`","message":"it broke"}}`+"\n\n", client.Body.String(), "The client did not get the error as an event.")
	x.Contains(log, "error="+kind, "The log lacks the error's kind.")
}

func TestExercise6_StopsWhenTheClientHasGone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Leaving the loop over the events is what cancels the run and frees its thread.")
	for _, first := range []string{service.EventToken, service.EventStep} {
		x.Given("the connection is broken\nevents: %s, token, done", first)
		client := connect()
		client.gone = true
		s := &script{names: []string{first, service.EventToken, service.EventDone}}
		log, err := send(x, client, "", s.events)
		x.NoError(err, "Send returned an error, and there is nobody to send it to.")
		exercisetest.Equal(x, 1, s.read, "The number of events that Send read is wrong.")
		x.Contains(log, "error=client_gone", "The log does not say that the client has gone.")
	}
}

func TestExercise6_RunsOutOfPatience(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The run waits for each write, and holds its thread meanwhile. A slow client must lose the thread. A slow model must not.")
	x.Given("Patience is 10 seconds\nthe model takes a minute over each of 9 tokens, and the client takes 4 seconds to read each")
	x.Bubble(func(x *exercisetest.T) {
		client := connect()
		client.delay = 4 * time.Second
		leftSet := false
		s := &script{names: strings.Fields(strings.Repeat("token ", 9)), before: func() {
			time.Sleep(time.Minute)
			leftSet = leftSet || !client.deadline.IsZero()
		}}
		_, err := send(x, client, "", s.events)
		x.NoError(err, "Send returned an error, and there is nobody to send it to.")
		x.True(!leftSet, "A write deadline stayed set while the model was thinking. Over HTTP/2, that ends the response.")
		exercisetest.Equal(x, 3, s.read, "Two writes take 8 seconds, so the third should be the one that fails. The number of events that Send read is wrong.")
	})
}

func chatServer(x *exercisetest.T, model llm.Model) *route.Server {
	g, err := agent.Compile(agent.Config{Model: model})
	x.NoError(err, "The test could not build its agent.")
	return route.New(route.Config{Service: service.InMemory(g)})
}

func post(ctx context.Context, server *route.Server, thread, text string) *connection {
	body := fmt.Sprintf(`{"thread_id":%q,"messages":[{"role":"user","content":%q}]}`, thread, text)
	client := connect()
	server.ServeHTTP(client, httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/api/chat", strings.NewReader(body)))
	return client
}

func TestExercise6_AnswersAChatRequest(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The handler joins your other answers: the request's messages go to the request's thread.")
	server := chatServer(x, func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		return message.AI(fmt.Sprint("heard ", len(request.Messages), " from ", request.Messages[0].Text())), nil
	})
	cities := x.Cities(2)
	for _, c := range []struct {
		thread, text string
		status       int
		want         string
	}{
		{"a", cities[0], http.StatusOK, "heard 1 from " + cities[0]},
		{"b", cities[1], http.StatusOK, "heard 1 from " + cities[1]},
		{"a", "Again", http.StatusOK, "heard 3 from " + cities[0]},
		{"a", "", http.StatusBadRequest, `"field":"messages[0].content"`},
	} {
		x.Given("POST /api/chat, to thread %q, with the text %q", c.thread, c.text)
		client := post(x.Context(), server, c.thread, c.text)
		x.Contains(client.Body.String(), c.want, "The response is wrong.")
		exercisetest.Equal(x, c.status, client.Code, "The status is wrong.")
	}
}

func TestExercise6_AClientMayLeaveAndSendAgain(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Stop and then Retry is two requests. The second must wait for the first run to stop, and not get a 409 for it.")
	x.Bubble(func(x *exercisetest.T) {
		stopped := false
		server := chatServer(x, func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
			if len(request.Messages) > 1 {
				return message.AI("Sunny."), nil
			}
			select {
			case <-ctx.Done():
				stopped = true
			case <-time.After(time.Hour):
			}
			time.Sleep(time.Second)
			return message.AIMessage{}, context.Canceled
		})
		x.Given("a client leaves while the model thinks, and at once sends again\nthe first run takes a second to stop")
		ctx, leave := context.WithCancel(x.Context())
		first := make(chan *connection, 1)
		go func() { first <- post(ctx, server, "t", "Rain?") }()
		synctest.Wait()
		leave()
		began := time.Now()
		second := post(x.Context(), server, "t", "Rain, I said?")
		waited := time.Since(began)
		<-first
		x.Contains(second.Body.String(), "Sunny.", "The second request was not answered.")
		x.True(stopped, "The first run's context did not end when its client left.")
		exercisetest.Equal(x, time.Second, waited, "The second request should wait just until the first has left s.chats.")
	})
}
