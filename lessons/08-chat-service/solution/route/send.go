package route

import (
	"iter"
	"net/http"
	"time"

	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/lessons/08-chat-service/solution/sse"
)

// Send answers a request with events, as server-sent events. An error that comes
// before any event is returned, so that it can be a status. After that the status
// has gone, and an error is the last event.
//
// Steps and progress are sent only if the URL has ?detail, as the page's has.
func (s *Server) Send(w http.ResponseWriter, r *http.Request, events iter.Seq2[service.Event, error]) error {
	control, patience := http.NewResponseController(w), s.config.Patience
	detail, begun := r.URL.Query().Has("detail"), false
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
	}
	return nil
}
