package route

import (
	"net/http"
	"strconv"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/08-chat-service/solution/inspect"
	"example.com/agent-workbook/lessons/08-chat-service/solution/page"
)

// Bubble is a page message with a field that only this page wants. No other
// package knows of it.
type Bubble struct {
	message.ChatMessage
	HTML string `json:"html,omitempty"` // the assistant's Markdown, rendered
}

// View is a thread as the page draws it.
type View struct {
	Messages []Bubble `json:"messages"`
	Finished bool     `json:"finished"`
}

func (s *Server) view(w http.ResponseWriter, r *http.Request) error {
	id, err := ThreadID(r)
	if err != nil {
		return err
	}
	messages, finished, err := s.config.Service.Restore(r.Context(), id)
	if err != nil {
		return err
	}
	view := View{Messages: make([]Bubble, len(messages)), Finished: finished}
	for i, m := range messages {
		if view.Messages[i].ChatMessage = m; m.Role == message.RoleAssistant {
			view.Messages[i].HTML = page.Markdown(m.Content)
		}
	}
	return WriteJSON(w, http.StatusOK, view)
}

func (s *Server) setup(w http.ResponseWriter, _ *http.Request) error {
	return WriteJSON(w, http.StatusOK, struct {
		Links     []graph.Link `json:"links"`
		MaxBytes  int          `json:"max_request_bytes"`
		Extension bool         `json:"extension"`
	}{s.config.Service.Graph.Links(), MaxRequestBytes, s.config.Extension != nil})
}

func (s *Server) steps(w http.ResponseWriter, r *http.Request) error {
	id, err := ThreadID(r)
	if err != nil {
		return err
	}
	steps, err := inspect.Steps(r.Context(), s.config.Service.Thread(id))
	if err != nil {
		return err
	}
	return WriteJSON(w, http.StatusOK, steps)
}

func (s *Server) step(w http.ResponseWriter, r *http.Request) error {
	id, err := ThreadID(r)
	if err != nil {
		return err
	}
	checkpoint, err := strconv.ParseInt(r.PathValue("checkpoint"), 10, 64)
	if err != nil {
		return &message.FieldError{Field: "checkpoint", Problem: "must be a number from the thread's list of steps"}
	}
	detail, err := inspect.Describe(r.Context(), s.config.Service.Thread(id), checkpoint, s.config.Service.Page)
	if err != nil {
		return err
	}
	return WriteJSON(w, http.StatusOK, detail)
}
