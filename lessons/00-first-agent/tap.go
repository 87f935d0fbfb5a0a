package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/term"
)

// A tap sits between the program and the model, and shows what passes.
type tap struct {
	model    model
	options  options
	terminal terminal
	program  *os.Process
	requests atomic.Int64

	mu    sync.Mutex
	shown int // turns
}

func (t *tap) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect {
		t.terminal.note("stopped a request to %s; set your config's BaseURL to the value of OPENAI_BASE_URL", r.Host)
		w.WriteHeader(http.StatusForbidden)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mock.MaxRequestBytes))
	if err != nil {
		refuse(w, http.StatusBadRequest, fmt.Sprintf("The request could not be read: %v.", err))
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	number := t.requests.Add(1)
	t.showTurn(body)
	if t.options.raw {
		fmt.Fprintf(t.terminal.err, "[request %d]\n%s\n", number, term.Safe(layOut(body)))
	}
	if number == int64(t.options.kill) {
		t.terminal.note("killed while it waited for reply %d", number)
		_ = t.program.Kill() // it may have just ended
		<-r.Context().Done()
		return
	}
	if !t.options.raw {
		t.model.ServeHTTP(w, r)
		return
	}
	reply := &shownReply{ResponseWriter: w, to: t.terminal.err, number: number}
	t.model.ServeHTTP(reply, r)
	reply.finish()
}

// showTurn shows a turn as if it had been typed. Only a request tells the
// launcher that the program has printed its prompt and read the line.
func (t *tap) showTurn(body []byte) {
	var request struct {
		Messages []struct{ Role, Content string }
	}
	if json.Unmarshal(body, &request) != nil || len(request.Messages) == 0 {
		return
	}
	last := request.Messages[len(request.Messages)-1]
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := t.shown; i < len(t.options.turns) && last.Role == "user"; i++ {
		if turn := t.options.turns[i]; strings.TrimSpace(turn) == strings.TrimSpace(last.Content) {
			fmt.Fprintln(t.terminal.out, term.Line(turn))
			t.shown = i + 1
			return
		}
	}
}

// A shownReply prints a reply before the program gets it: a stream piece by
// piece, and any other reply once it is whole.
type shownReply struct {
	http.ResponseWriter
	to     io.Writer
	number int64
	whole  []byte
}

func (s *shownReply) Write(data []byte) (int, error) {
	if !strings.HasPrefix(s.Header().Get("Content-Type"), "text/event-stream") {
		s.whole = append(s.whole, data...)
		return len(data), nil
	}
	fmt.Fprintf(s.to, "\n[part of reply %d] %s\n", s.number, term.Safe(strings.TrimSpace(string(data))))
	return s.ResponseWriter.Write(data)
}

// Unwrap lets a stream be flushed.
func (s *shownReply) Unwrap() http.ResponseWriter { return s.ResponseWriter }

func (s *shownReply) finish() {
	if len(s.whole) > 0 {
		fmt.Fprintf(s.to, "[reply %d]\n%s\n", s.number, term.Safe(layOut(s.whole)))
		_, _ = s.ResponseWriter.Write(s.whole) // the program may have left
	}
}
