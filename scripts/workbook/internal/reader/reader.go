// Package reader serves the book on loopback, with a learner's progress in it.
package reader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"example.com/agent-workbook/scripts/workbook/internal/book"
	"example.com/agent-workbook/scripts/workbook/internal/check"
	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/watch"
)

// usualAddr is tried first, so that bookmarks and the chosen theme last.
const usualAddr = "127.0.0.1:7424"

// policy lets a page load only the book's own files. Drawings have inline styles.
const policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// ErrBadAddr means that an address is not one that the book may listen on.
var ErrBadAddr = errors.New("the book shows your files, so it listens only on a loopback HOST:PORT, such as 127.0.0.1:8000")

// A Server is a book that is being served.
type Server struct {
	URL  string // http://HOST:PORT
	Book *book.Book

	checks *checks // nil with no copy
	http   *http.Server
	stop   context.CancelFunc
	work   sync.WaitGroup
}

// Start serves a course's book at addr, or at a port of its own choice if addr
// is "". Given a checker, it also checks each save in that checker's copy.
func Start(addr string, c *course.Course, checker *check.Checker) (*Server, error) {
	var own fs.FS
	if checker != nil {
		own = os.DirFS(checker.Copy.Dir)
	}
	b, err := book.New(c, own)
	if err != nil {
		return nil, err
	}
	listener, err := listen(addr)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{URL: "http://" + listener.Addr().String(), Book: b, stop: stop}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /", s.file)
	if checker != nil {
		s.checks = newChecks(*checker)
		routes.HandleFunc("GET /api/progress", s.progress)
		routes.HandleFunc("POST /api/exercises/{id}/hints/{number}", s.withExercise(s.openHint))
		routes.HandleFunc("POST /api/exercises/{id}/check", s.withExercise(s.check))
		saves := watch.Saves(ctx, checker.Copy)
		s.work.Go(func() { saves(s.checks.saved) })
		s.work.Go(func() { s.checks.run(ctx) })
	}
	s.http = &http.Server{Handler: guard(routes), ReadHeaderTimeout: 10 * time.Second}
	s.work.Go(func() { _ = s.http.Serve(listener) }) // it ends when Close closes the listener
	return s, nil
}

// Close returns once the server and every test that it started have ended.
func (s *Server) Close() {
	s.stop()
	_ = s.http.Close() // nothing is left to do about a listener that will not close
	s.work.Wait()
}

func listen(addr string) (net.Listener, error) {
	if addr == "" {
		if listener, err := net.Listen("tcp", usualAddr); err == nil {
			return listener, nil
		}
		addr = "127.0.0.1:0"
	}
	if host, _, err := net.SplitHostPort(addr); err != nil || !isLoopback(host) {
		return nil, fmt.Errorf("cannot listen on %q: %w", addr, ErrBadAddr)
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w. Name another port, or leave --addr out", err)
	}
	return listener, nil
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// guard refuses other hosts and other sites. Listening on loopback is not enough:
// any site that the learner visits can make their browser call this server.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-cache")

		// The check lets every GET through. Only a link to the course's text deserves that.
		checked := *r
		switch folder, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); folder {
		case "api", "source", "compare":
			checked.Method = http.MethodPost
		}
		switch {
		case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, fmt.Sprintf("this server does not serve the host %.100q: use localhost", r.Host), http.StatusForbidden)
		case new(http.CrossOriginProtection).Check(&checked) != nil:
			http.Error(w, "requests from other sites are refused: use the book's own pages", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) file(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	data, err := s.Book.File(name)
	status := http.StatusOK
	if errors.Is(err, fs.ErrNotExist) {
		data, err = s.Book.Missing(name)
		status, name = http.StatusNotFound, "missing.html"
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	if path.Ext(name) == ".woff2" {
		w.Header().Set("Content-Type", "font/woff2")
		w.Header().Set("Cache-Control", "max-age=86400") // or the text would change its font on each page
	}
	w.WriteHeader(status)
	_, _ = w.Write(data) // the browser has gone
}
