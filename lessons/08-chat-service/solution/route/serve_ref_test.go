package route_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/shared/mock"
)

// pipes is a network in memory. It has no buffers, and works with a fake clock.
type pipes struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error   { p.once.Do(func() { close(p.closed) }); return nil }
func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (p *pipes) dial() net.Conn {
	client, server := net.Pipe()
	p.conns <- server
	return client
}

// serve runs Serve, and returns a function that shuts it down and waits.
func (s *site) serve(grace time.Duration) (*pipes, func()) {
	network := &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
	dial := func(context.Context, string, string) (net.Conn, error) { return network.dial(), nil }
	s.Client = chatclient.Client{URL: "http://localhost", HTTP: &http.Client{Transport: &http.Transport{DialContext: dial}}}
	ctx, cancel := context.WithCancel(s.t.Context())
	served := make(chan error, 1)
	go func() { served <- s.server.Serve(ctx, network, grace) }()
	return network, func() {
		cancel()
		require.NoError(s.t, <-served)
	}
}

func TestASlowClientBlocksNobodyAndLosesItsThread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := site{plain: true, mock: mock.Options{Script: []mock.Reply{{Content: strings.Repeat("word ", 500)}}, Respond: mock.Forecast}}.build(t)
		network, stop := s.serve(0)
		defer stop()
		slow := network.dial()
		defer slow.Close()
		fmt.Fprintf(slow, "POST /api/chat HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(oslo), oslo)
		sip := func() error {
			_, err := slow.Read(make([]byte, 4096))
			time.Sleep(4 * time.Second) // of the fake clock; no single write waits for longer
			return err
		}
		require.NoError(t, sip())

		began := time.Now()
		s.chat("other", user("q1", "Hello"))
		require.Zero(t, time.Since(began))
		_, err := s.chats.Leases.Acquire(t.Context(), "t")
		require.ErrorIs(t, err, lease.ErrBusy)

		for sip() == nil {
			require.Less(t, time.Since(began), 20*time.Second, "the client is still being served")
		}
		answer, _ := s.chat("t", user("q1", "Weather in Oslo?"))
		require.Contains(t, answer.Content, "Oslo")
	})
}

func TestShutdownLetsRunsFinishWithinItsGrace(t *testing.T) {
	for _, grace := range []time.Duration{time.Hour, 4 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			s := site{mock: mock.Options{Delay: 3 * time.Minute}}.build(t) // longer than any of the server's timeouts
			network, stop := s.serve(grace)
			result := make(chan error, 1)
			go func() {
				_, _, err := s.Chat(t.Context(), "t", user("q1", "Weather in Oslo?"))
				result <- err
			}()
			defer network.dial().Close() // a connection that is never used
			synctest.Wait()
			began := time.Now()
			stop()
			require.Less(t, time.Since(began), min(grace, 6*time.Minute)+time.Second)
			status, err := s.chats.Thread("t").Status(t.Context())
			require.NoError(t, err)
			if grace == time.Hour {
				require.NoError(t, <-result)
				require.True(t, status.Finished)
			} else {
				requireFailure(t, <-result, 200, "unavailable")
				require.Len(t, status.State.Messages, 3, "the finished steps are kept")
			}
		})
	}
}
