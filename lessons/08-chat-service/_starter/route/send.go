package route

import (
	"iter"
	"net/http"

	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/shared/exercise"
)

// chat handles POST /api/chat. It returns the error of a request that
// ParseChatRequest refuses, and otherwise sends the service's response. The run
// ends if the client leaves. While it answers, it is entered in s.chats.
func (s *Server) chat(w http.ResponseWriter, r *http.Request) error {
	// TODO: take one request from its body to its last event.
	return exercise.Unsolved("8.6")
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
	// TODO: write the events. An error is a status at first, and an event later.
	// TODO: give up on a client that has gone, or that reads too slowly.
	return exercise.Unsolved("8.6")
}
