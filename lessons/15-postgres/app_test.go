package main_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/lessons/08-chat-service/solution/inspect"
	"example.com/agent-workbook/lessons/08-chat-service/solution/route"
	"example.com/agent-workbook/lessons/08-chat-service/solution/sse"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/15-postgres/solution/app"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

type site struct {
	*testing.T
	client  chatclient.Client
	model   *mock.Model
	backend app.Backend
}

func newSite(t *testing.T, budget int, opts mock.Options) site {
	model, backend := mocktest.New(t, opts), app.InMemory()
	g, err := app.Agent(provider.New(provider.Config{BaseURL: mock.BaseURL, APIKey: "key", Model: "m", HTTP: model.HTTPClient()}), outbox.Sender(backend.Outbox), budget)
	require.NoError(t, err)
	server := httptest.NewServer(app.New(route.Config{Service: backend.Service(g)}, backend))
	t.Cleanup(server.Close)
	return site{t, chatclient.Client{URL: server.URL}, model, backend}
}

func get[T any](s site, path string) T {
	s.Helper()
	value, err := chatclient.Get[T](s.Context(), s.client, path)
	require.NoError(s, err)
	return value
}

func (s site) post(path, body string) (sse.Event, error) {
	events, err := chatclient.Post(s.Context(), s.client, path, json.RawMessage(body))
	if err != nil {
		return sse.Event{}, err
	}
	return events[len(events)-1], nil
}

func (s site) ends(want, path, body string) string {
	s.Helper()
	last, err := s.post(path, body)
	require.NoError(s, err)
	require.Equal(s, want, last.Name, last.Data)
	return last.Data
}

func (s site) refuses(status int, path, body string) {
	s.Helper()
	_, err := s.post(path, body)
	var refusal *chatclient.Error
	require.ErrorAs(s, err, &refusal, body)
	require.Equal(s, status, refusal.Status, "%s: %v", body, err)
}

const resume, fork = "/api/threads/t/resume", "/api/threads/t/fork"

func say(id, text string) string {
	return fmt.Sprintf(`{"thread_id":"t","messages":[{"id":%q,"role":"user","content":%q}]}`, id, text)
}

func answer(q interrupt.Question, decision string) string {
	return fmt.Sprintf(`{"answers":{%q:%s}}`, q.ID, decision)
}

func (s site) questions() []interrupt.Question {
	return get[app.Pause](s, "/api/threads/t/questions").Questions
}

func (s site) cities() (cities []string) {
	for _, entry := range get[[]outbox.Entry](s, "/api/alerts") {
		cities = append(cities, entry.City)
	}
	return cities
}

func TestApproveEditAndReject(t *testing.T) {
	s := newSite(t, 16000, mock.Options{})
	require.Equal(t, "[]", string(get[json.RawMessage](s, "/api/alerts")))
	require.Equal(t, `{"questions":[]}`, string(get[json.RawMessage](s, "/api/threads/t/questions")))
	ask := say("q1", "Send a storm alert for Oslo, Bergen and Paris")
	pause := s.ends("interrupt", "/api/chat", ask)
	require.JSONEq(t, pause, string(get[json.RawMessage](s, "/api/threads/t/questions")))
	require.JSONEq(t, pause, s.ends("interrupt", "/api/chat", ask), "the same message again asks the same")
	require.JSONEq(t, pause, s.ends("interrupt", resume, "{}"))
	waiting := s.questions()
	require.Len(t, waiting, 3)

	for _, wrong := range []string{
		`true`, `null`, `{}`, `{"approved":true}`, `{"approve":"yes"}`, `{"approve":true,"args":{"city":"Rome"}}`,
		`{"approve":true,"args":{"city":" ","message":"Run"}}`, `{"approve":true,"args":{"city":"Rome","message":"Run","to":"all"}}`,
	} {
		s.refuses(http.StatusBadRequest, resume, answer(waiting[0], wrong))
	}
	s.refuses(http.StatusConflict, resume, `{"answers":{"9.9/approve":{"approve":true}}}`)
	s.refuses(http.StatusNotFound, "/api/threads/unknown/resume", "{}")
	require.Empty(t, s.cities())

	s.ends("interrupt", resume, answer(waiting[0], `{"approve":true}`))
	s.ends("interrupt", resume, answer(waiting[1], `{"approve":true,"args":{"city":"Rome","message":"Run"}}`))
	require.Len(t, s.questions(), 1)
	done := s.ends("done", resume, answer(waiting[2], `{"approve":false,"reason":"It is sunny."}`))
	require.Equal(t, []string{"Rome", "Oslo"}, s.cities())

	require.Equal(t, done, s.ends("done", resume, answer(waiting[0], `{ "approve": true }`)), "the same answer again is a retry")
	s.refuses(http.StatusConflict, resume, answer(waiting[2], `{"approve":true}`))
	s.ends("done", "/api/chat", say("q2", "Weather in Oslo?"))
	s.refuses(http.StatusConflict, resume, answer(waiting[0], `{"approve":true}`))
	require.Equal(t, []string{"Rome", "Oslo"}, s.cities())
}

func TestANewMessageDropsAQuestion(t *testing.T) {
	s := newSite(t, 16000, mock.Options{})
	s.ends("interrupt", "/api/chat", say("q1", "Send a storm alert for Oslo"))
	question := s.questions()[0]
	s.ends("done", "/api/chat", say("q2", "Weather in Bergen?"))
	s.refuses(http.StatusConflict, resume, answer(question, `{"approve":true}`))
	require.Empty(t, s.cities())
}

func TestAForkAsksAgain(t *testing.T) {
	s := newSite(t, 16000, mock.Options{})
	s.ends("interrupt", "/api/chat", say("q1", "Send a storm alert for Oslo"))
	first := s.questions()[0]
	s.ends("done", resume, answer(first, `{"approve":true}`))
	s.ends("done", "/api/chat", say("q2", "Weather in Bergen?"))
	s.refuses(http.StatusBadRequest, fork, "{}")
	s.refuses(http.StatusBadRequest, fork, `{"checkpoint":"2"}`)
	s.refuses(http.StatusNotFound, fork, `{"checkpoint":999}`)

	steps := get[[]inspect.Step](s, "/api/threads/t/steps")
	s.ends("interrupt", fork, fmt.Sprintf(`{"checkpoint":%d}`, steps[1].Checkpoint))
	s.refuses(http.StatusConflict, resume, answer(first, `{"approve":true}`))
	require.Equal(t, []string{"Oslo"}, s.cities(), "the old approval counts for nothing on the new branch")
	s.ends("done", resume, answer(s.questions()[0], `{"approve":true}`))
	require.Equal(t, []string{"Oslo", "Oslo"}, s.cities())
	shown, err := s.client.Messages(t.Context(), "t")
	require.NoError(t, err)
	require.Len(t, shown, 2, "the second turn is on the old branch")
}

func TestALongThreadStaysInItsWindow(t *testing.T) {
	s := newSite(t, 1200, mock.Options{})
	s.ends("done", "/api/chat", say("name", "My name is Ada"))
	for i := range 12 {
		s.ends("done", "/api/chat", say(fmt.Sprint(i), "Weather in Oslo and Bergen?"))
	}
	require.Contains(t, s.ends("done", "/api/chat", say("last", "What is my name?")), "Ada")
	requests := s.model.Requests()
	require.Less(t, strings.Count(requests[len(requests)-1].Transcript(), "Weather in Oslo and Bergen?"), 12)
}

func TestAlertsArePaged(t *testing.T) {
	s := newSite(t, 16000, mock.Options{})
	for i := range 201 {
		require.NoError(t, s.backend.Outbox.Add(t.Context(), outbox.Key{Place: fmt.Sprint(i)}, alert.Alert{}))
	}
	response, err := http.Get(s.client.URL + "/api/alerts")
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, `</api/alerts?cursor=2>; rel="next"`, response.Header.Get("Link"))
	require.Len(t, get[[]outbox.Entry](s, "/api/alerts?cursor=2"), 1)
	_, err = chatclient.Get[[]outbox.Entry](t.Context(), s.client, "/api/alerts?cursor=x")
	require.ErrorContains(t, err, "400")
}
