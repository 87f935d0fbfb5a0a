// Package route puts a service on HTTP: its routes, its page, and the guards in
// front of both. docs/service.md describes each route.
//
// A route reads a request, calls the service and writes what comes back. The
// messages that it takes and gives are page messages.
//
// Role: runtime.
package route

import (
	"cmp"
	"context"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"example.com/agent-workbook/lessons/08-chat-service/solution/page"
	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/shared/errkind"
)

// Config sets up a Server. Only Service is required.
type Config struct {
	Service *service.Service

	// Hosts are the names to serve, beside localhost and the server's own address.
	Hosts []string
	// Log gets a line for each request. It is never given the text of a message or
	// of an error, which may quote one.
	Log *slog.Logger
	// Explain words an error for a client, and takes any secret out of it.
	Explain func(error) string
	// Kind names an error for a client. The default is errkind.Of.
	Kind func(error) string
	// Patience is how long, in all, one response may wait for a client that does
	// not read. The default is 15 seconds.
	Patience time.Duration
	// Extension holds a main.js for the page to load, and what that needs: lesson 15.
	Extension fs.FS
}

// Server is an http.Handler.
type Server struct {
	config Config
	mux    *http.ServeMux
	chats  handover
}

// New returns a server with all of this lesson's routes.
func New(config Config) *Server {
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	config.Patience = cmp.Or(config.Patience, 15*time.Second)
	if config.Explain == nil {
		config.Explain = error.Error
	}
	if config.Kind == nil {
		config.Kind = errkind.Of
	}
	s := &Server{config: config, mux: http.NewServeMux()}
	s.Handle("POST /api/chat", s.chat)
	s.Handle("GET /api/threads", s.threads)
	s.Handle("GET /api/threads/{id}/messages", s.messages)

	s.Handle("GET /api/setup", s.setup)
	s.Handle("GET /api/threads/{id}/view", s.view)
	s.Handle("GET /api/threads/{id}/steps", s.steps)
	s.Handle("GET /api/threads/{id}/steps/{checkpoint}", s.step)

	files := http.FileServerFS(page.Files)
	s.mux.Handle("GET /{$}", files)
	s.mux.Handle("GET /static/", http.StripPrefix("/static", files))
	if config.Extension != nil {
		s.mux.Handle("GET /extension/", http.StripPrefix("/extension", http.FileServerFS(config.Extension)))
	}
	return s
}

// Handle adds a route, behind the same guards as the others. If handler returns
// an error it must have written nothing. The client then gets the error, with the
// status that its kind calls for.
func (s *Server) Handle(pattern string, handler func(http.ResponseWriter, *http.Request) error) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		outcomeOf(r).route = pattern
		if err := handler(w, r); err != nil {
			s.refuse(w, r, err)
		}
	})
}

// ServeHTTP guards, routes and logs one request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began, result := time.Now(), &outcome{status: http.StatusOK}
	r = r.WithContext(context.WithValue(r.Context(), outcomeKey{}, result))
	setHeaders(w.Header())
	r = withPlainPath(r)
	if err := cmp.Or(s.guard(r), s.unrouted(w, r)); err != nil {
		s.refuse(w, r, err)
	} else {
		r.Body = http.MaxBytesReader(w, r.Body, MaxRequestBytes)
		s.mux.ServeHTTP(w, r)
	}
	if result.route == "" && result.kind == "" {
		return // one of the page's files
	}
	level, attrs := slog.LevelInfo, []slog.Attr{slog.String("route", result.route), slog.Int("status", result.status)}
	if result.kind != "" {
		level, attrs = slog.LevelWarn, append(attrs, slog.String("error", result.kind))
	} else if r.Method == http.MethodGet {
		level = slog.LevelDebug
	}
	s.config.Log.LogAttrs(r.Context(), level, "request", append(attrs, slog.Int64("ms", time.Since(began).Milliseconds()))...)
}

// outcome is what the log is told of a request.
type outcome struct {
	route, kind string
	status      int
}

type outcomeKey struct{}

func outcomeOf(r *http.Request) *outcome {
	if result, ok := r.Context().Value(outcomeKey{}).(*outcome); ok {
		return result
	}
	return new(outcome)
}
