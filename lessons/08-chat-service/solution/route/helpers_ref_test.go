package route_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/lessons/08-chat-service/solution/draft"
	"example.com/agent-workbook/lessons/08-chat-service/solution/inspect"
	"example.com/agent-workbook/lessons/08-chat-service/solution/route"
	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/lessons/08-chat-service/solution/sse"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

var user = chatclient.User

// site is the whole service on the mock. Change its fields, and then call start.
type site struct {
	chatclient.Client
	t      *testing.T
	mock   mock.Options
	plain  bool
	agent  func(*agent.Config)
	config route.Config

	model  *mock.Model
	chats  *service.Service
	server *route.Server
}

func (s site) build(t *testing.T) *site {
	s.t, s.model = t, mocktest.New(t, s.mock)
	httpClient := inspect.Recording(draft.Streaming(s.model.HTTPClient(), "punny_response"))
	model := chunks.Model(wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "forecaster", HTTP: httpClient}))
	config, err := forecaster.Config(model)
	require.NoError(t, err)
	if s.agent != nil {
		s.agent(&config)
	}
	draw := structured.New[forecast.Answer]
	if s.plain {
		draw = agent.New
	}
	b, err := draw(config)
	require.NoError(t, err)
	g, err := b.Compile()
	require.NoError(t, err)
	s.chats = service.InMemory(g)
	s.chats.AnswerText, s.config.Service = forecast.Text, s.chats
	s.server = route.New(s.config)
	return &s
}

func (s site) start(t *testing.T) *site {
	started := s.build(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		started.server.ServeHTTP(w, r.WithContext(forecaster.WithUser(r.Context(), "1")))
	}))
	t.Cleanup(server.Close)
	started.Client = chatclient.Client{URL: server.URL, HTTP: server.Client()}
	return started
}

func (s *site) chat(thread string, messages ...message.ChatMessage) (message.ChatMessage, []sse.Event) {
	s.t.Helper()
	answer, events, err := s.Chat(s.t.Context(), thread, messages...)
	require.NoError(s.t, err)
	return answer, events
}

func (s *site) shown(thread string) []message.ChatMessage {
	s.t.Helper()
	shown, err := s.Messages(s.t.Context(), thread)
	require.NoError(s.t, err)
	return shown
}

// call makes a request in this goroutine, with no connection.
func (s *site) call(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(s.t.Context(), method, "http://localhost"+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	s.server.ServeHTTP(w, r)
	return w
}

func get[T any](s *site, path string) T {
	s.t.Helper()
	value, err := chatclient.Get[T](s.t.Context(), s.Client, path)
	require.NoError(s.t, err)
	return value
}

func requireFailure(t *testing.T, err error, status int, kind string) {
	t.Helper()
	failure, ok := errors.AsType[*chatclient.Error](err)
	require.True(t, ok, "%v", err)
	require.Equal(t, status, failure.Status, failure)
	require.Equal(t, kind, failure.Kind)
}

func named(events []sse.Event, name string) (data []string) {
	for _, event := range events {
		if event.Name == name {
			data = append(data, event.Data)
		}
	}
	return data
}

const oslo = `{"thread_id":"t","messages":[{"id":"q1","role":"user","content":"Weather in Oslo?"}]}`
