package mock

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

// Server is a model that listens on a port.
type Server struct {
	*Model
	// URL is the base URL for a client: http://HOST:PORT/v1.
	URL string

	http    *http.Server
	stopped chan struct{}
	err     error // why it stopped
}

// Listen starts a server on addr, or on a free loopback port if addr is empty.
// The caller must Close it.
func Listen(addr string, opts Options) (*Server, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if addr == "" {
		addr = "127.0.0.1:0"
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("the mock cannot listen on %q; give a free HOST:PORT, such as 127.0.0.1:0: %w", addr, err)
	}
	s := &Server{Model: New(opts), URL: "http://" + listener.Addr().String() + "/v1", stopped: make(chan struct{})}
	// No write timeout: a reply may be told to be slow.
	s.http = &http.Server{
		Handler:           s.Model,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
	}
	go func() {
		defer close(s.stopped)
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.err = err
		}
	}()
	return s, nil
}

// Close stops the server and drops its connections.
func (s *Server) Close() error {
	err := s.http.Close()
	<-s.stopped
	return errors.Join(s.err, err)
}

// Serve runs a server until ctx ends, and then returns nil. It calls ready with
// the base URL once clients can connect. It keeps no requests.
func Serve(ctx context.Context, addr string, opts Options, ready func(baseURL string)) error {
	opts.Forget = true
	s, err := Listen(addr, opts)
	if err != nil {
		return err
	}
	ready(s.URL)
	select {
	case <-ctx.Done():
	case <-s.stopped:
	}
	return s.Close()
}
