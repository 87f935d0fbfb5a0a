package app

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/08-chat-service/solution/route"
	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
	"example.com/agent-workbook/shared/errkind"
)

// ResumeRequest is the body of POST /api/threads/{id}/resume.
type ResumeRequest struct {
	Answers interrupt.Answers `json:"answers"`
}

// ForkRequest is the body of POST /api/threads/{id}/fork.
type ForkRequest struct {
	Checkpoint int64 `json:"checkpoint"`
}

const (
	healthPatience = 2 * time.Second // a load balancer will not wait long
	alertsPerPage  = 200
)

type routes struct {
	server  *route.Server
	chats   *service.Service
	backend Backend
}

func (rs routes) health(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), healthPatience)
	defer cancel()
	if ping := rs.backend.Ping; ping != nil && ping(ctx) != nil {
		return errkind.New(errkind.Unavailable, "the database is not answering")
	}
	return route.WriteJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

func (rs routes) alerts(w http.ResponseWriter, r *http.Request) error {
	before := int64(math.MaxInt64)
	if cursor := r.URL.Query().Get("cursor"); cursor != "" {
		var err error
		if before, err = strconv.ParseInt(cursor, 10, 64); err != nil {
			return &message.FieldError{Field: "cursor", Problem: "is not one that this server gave: follow the Link header"}
		}
	}
	entries, err := rs.backend.Outbox.List(r.Context(), before, alertsPerPage+1)
	if err != nil {
		return err
	}
	if len(entries) > alertsPerPage {
		entries = entries[:alertsPerPage]
		w.Header().Set("Link", fmt.Sprintf(`</api/alerts?cursor=%d>; rel="next"`, entries[alertsPerPage-1].ID))
	}
	return route.WriteJSON(w, http.StatusOK, append([]outbox.Entry{}, entries...))
}

func (rs routes) questions(w http.ResponseWriter, r *http.Request) error {
	id, err := route.ThreadID(r)
	if err != nil {
		return err
	}
	pause, err := pauseOf(r.Context(), rs.chats.Thread(id))
	if err != nil {
		return err
	}
	return route.WriteJSON(w, http.StatusOK, pause)
}

func (rs routes) resume(w http.ResponseWriter, r *http.Request) error {
	request, err := route.ReadJSON[ResumeRequest](r)
	if err != nil {
		return err
	}
	return rs.stream(w, r, Answer(request.Answers))
}

func (rs routes) fork(w http.ResponseWriter, r *http.Request) error {
	request, err := route.ReadJSON[ForkRequest](r)
	if err != nil {
		return err
	}
	if request.Checkpoint < 1 {
		return &message.FieldError{Field: "checkpoint", Problem: "must be a number from the thread's list of steps"}
	}
	return rs.stream(w, r, func(thread conversation.Thread) chat.Run { return timetravel.Replay(thread, request.Checkpoint) })
}

func (rs routes) stream(w http.ResponseWriter, r *http.Request, job service.Job) error {
	id, err := route.ThreadID(r)
	if err != nil {
		return err
	}
	return rs.server.Send(w, r, rs.chats.Stream(r.Context(), id, job))
}
