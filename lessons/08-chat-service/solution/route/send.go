package route

import (
	"iter"
	"net/http"
	"time"

	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/lessons/08-chat-service/solution/sse"
)

// chat handles POST /api/chat. It returns the error of a request that
// ParseChatRequest refuses, and otherwise sends the service's response. The run
// ends if the client leaves. While it answers, it is entered in s.chats.
func (s *Server) chat(w http.ResponseWriter, r *http.Request) error {
	request, err := ParseChatRequest(r)
	if err != nil {
		return err
	}
	leave := s.chats.enter(r.Context(), request.ThreadID)
	defer leave()
	return s.Send(w, r, s.config.Service.StreamChatResponse(r.Context(), request.ThreadID, request.Messages))
}

// Send answers a request with events, as server-sent events with the Content-Type
// "text/event-stream" and the header "X-Accel-Buffering: no". The status goes out
// with the first event. Steps and progress are written only if the URL has ?detail,
// but they too make the status go out.
//
// An error that comes before any event is returned with nothing written, so that
// it can be a status. A later one is sent as the event "error", whose data is
// s.failure(err), and its Kind goes in outcomeOf(r).kind for the log.
//
// If a write fails, Send stops reading events, sets that kind to "client_gone" and
// returns nil. All the writes together may wait for s.config.Patience, and then
// they fail. The time between events does not count.
func (s *Server) Send(w http.ResponseWriter, r *http.Request, events iter.Seq2[service.Event, error]) error {
	control := http.NewResponseController(w)
	patience := s.config.Patience
	detail := r.URL.Query().Has("detail")
	begun := false
	for event, err := range events {
		if err != nil && !begun {
			return err
		}
		if !begun {
			w.Header().Set("Content-Type", "text/event-stream")
			w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
			begun = true
		}
		if err != nil {
			failure := s.failure(err)
			outcomeOf(r).kind = failure.Error.Kind
			event, _ = service.NewEvent("error", failure) // three strings always encode
		}
		// The run waits for each write. All of them share one allowance, or a client
		// could keep its thread for ever by reading a byte now and then.
		began := time.Now()
		_ = control.SetWriteDeadline(began.Add(patience)) // a test's recorder has none to set
		if detail || event.Name != service.EventStep && event.Name != service.EventProgress {
			err = sse.Write(w, event.Name, string(event.Data))
		} else {
			err = control.Flush() // the status, if it has not gone yet
		}
		if err != nil {
			outcomeOf(r).kind = "client_gone"
			break // which cancels the run
		}
		patience -= time.Since(began)
		// Over HTTP/2, a deadline that passes ends the response even between writes.
		_ = control.SetWriteDeadline(time.Time{})
	}
	return nil
}
