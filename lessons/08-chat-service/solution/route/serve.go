package route

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"example.com/agent-workbook/shared/errkind"
)

// ErrShuttingDown is the cause with which a shutdown cancels runs.
var ErrShuttingDown = errkind.New(errkind.Unavailable, "the server is shutting down: send the message again when it is back")

// Serve answers on listener until ctx ends. Then it takes no more requests, gives
// runs the time of grace to finish, cancels the rest, and waits while they save
// their work.
func (s *Server) Serve(ctx context.Context, listener net.Listener, grace time.Duration) error {
	runs, cancelRuns := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancelRuns(nil)
	var unused sync.Map // a browser opens connections ahead of need, and Shutdown would wait for them
	server := &http.Server{
		Handler:           s,
		BaseContext:       func(net.Listener) context.Context { return runs },
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      2 * time.Minute, // Send sets its own
		IdleTimeout:       2 * time.Minute,
		ConnState: func(conn net.Conn, state http.ConnState) {
			if unused.Delete(conn); state == http.StateNew {
				unused.Store(conn, nil)
			}
		},
	}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	s.config.Log.Info("shutting down", "grace", grace.String())
	server.RegisterOnShutdown(func() {
		<-stopped
		for conn := range unused.Range {
			_ = conn.(net.Conn).Close()
		}
	})
	defer time.AfterFunc(grace, func() { cancelRuns(ErrShuttingDown) }).Stop()
	limit, cancel := context.WithTimeout(context.Background(), grace+s.config.Patience)
	defer cancel()
	if server.Shutdown(limit) != nil {
		return server.Close() // only clients that neither send nor read are left
	}
	return nil
}
