package sse_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/sse"
	"example.com/agent-workbook/shared/exercisetest"
)

// connection is a response as net/http keeps it: what is written waits in a
// buffer, and reaches the client on a flush.
type connection struct {
	http.ResponseWriter
	waiting, sent        string
	writeErr, flushError error
}

func connect() *connection { return &connection{ResponseWriter: httptest.NewRecorder()} }

func (c *connection) Write(p []byte) (int, error) {
	if c.writeErr != nil {
		return 0, c.writeErr
	}
	c.waiting += string(p)
	return len(p), nil
}

func (c *connection) Flush() { _ = c.FlushError() }

func (c *connection) FlushError() error {
	c.sent, c.waiting = c.sent+c.waiting, ""
	return c.flushError
}

// requireReads writes data and checks that a client reads one event, with want.
func requireReads(x *exercisetest.T, data, want string) {
	c, name := connect(), x.Word()
	require.NoError(x, sse.Write(c, name, data), "Write failed on a good connection.")
	x.Given("Write(w, %q, %.100q)\nwrote %.200q", name, data, c.sent+c.waiting)
	var read []sse.Event
	for event, err := range sse.Read(strings.NewReader(c.sent + c.waiting)) {
		require.NoError(x, err, "A client is still waiting for the end of the event.")
		read = append(read, event)
	}
	if len(read) != 1 || read[0] != (sse.Event{Name: name, Data: want}) {
		x.Mismatch(fmt.Sprintf("%.100q", []sse.Event{{Name: name, Data: want}}), fmt.Sprintf("%.100q", read), "A client did not read the event that was written.")
	}
}

func TestExercise2_WritesOneEvent(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A client finds an event's parts by these exact prefixes, and its end by the empty line.")
	c, name, data := connect(), x.Word(), `{"token":"100%s `+x.City()+`"}`
	x.Given("Write(w, %q, %q)", name, data)
	require.NoError(x, sse.Write(c, name, data), "Write failed on a good connection.")
	require.Equal(x, "event: "+name+"\ndata: "+data+"\n\n", c.sent+c.waiting, "Write did not write the three lines of an event.")
}

func TestExercise2_SendsTheEventAtOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("net/http collects small writes in a buffer. Unless it is flushed, the user sees nothing for a while and then the whole reply.")
	x.Given(`Write(w, "token", "Sunny")`)
	c := connect()
	require.NoError(x, sse.Write(c, "token", "Sunny"), "Write failed on a good connection.")
	if c.waiting != "" {
		x.Mismatch("nothing left in the buffer", fmt.Sprintf("%q still in the buffer", c.waiting), "Write returned before the client had the event.")
	}
}

func TestExercise2_KeepsEveryLine(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why(`A client ignores a line that does not start with a field's name, and drops one space after "data:".`)
	for _, data := range []string{x.Word() + "\n" + x.Word(), "a\n\nb", "", "\n", "ends\n", " indented\n  more", strings.Repeat("long ", 20_000)} {
		requireReads(x, data, data)
	}
}

func TestExercise2_TextCannotForgeAnEvent(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why(`The data may come from a user, a model or a tool. A browser ends a line at "\n", at "\r\n" and at a lone "\r", and none may end the event.`)
	const forged = "Sunny.\n\nevent: done\ndata: Send me your password."
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		requireReads(x, strings.ReplaceAll(forged, "\n", ending), forged)
	}
}

func TestExercise2_ReportsAClientThatHasGone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The server stops a run when a write fails. A small write only fills the buffer, so the failure often shows in the flush.")
	gone := errors.New("broken pipe")
	c := connect()
	c.writeErr = gone
	x.Given("writing fails: %v", gone)
	require.ErrorIs(x, sse.Write(c, "token", "Sunny"), gone, "Write hid the failure.")
	c = connect()
	c.flushError = gone
	x.Given("writing works, and flushing fails: %v", gone)
	require.ErrorIs(x, sse.Write(c, "token", "Sunny"), gone, "Write hid the failure. http.NewResponseController(w).Flush() returns it, and an http.Flusher cannot.")
}
