package route_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/lessons/08-chat-service/solution/route"
	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/shared/mock"
)

type page = []message.ChatMessage

func TestBothAgentsStreamAndRestore(t *testing.T) {
	for _, plain := range []bool{false, true} {
		s := site{plain: plain}.start(t)
		var history page
		for i, question := range (page{user("q1", "what is the weather outside?"), user("q2", "Are you sure?")}) {
			answer, events := s.chat("t", append(history, question)...)
			history = append(history, question, answer)
			updates, tokens := named(events, "update"), named(events, "token")
			require.Len(t, updates, []int{5, 3}[i])
			require.Len(t, events, len(updates)+len(tokens)+1, "there are no other events")
			require.Greater(t, len(tokens), 3)
			text := ""
			for _, data := range tokens {
				var token struct{ Node, Token string }
				require.NoError(t, json.Unmarshal([]byte(data), &token))
				require.Equal(t, "model", token.Node)
				text += token.Token
			}
			require.Equal(t, answer.Content, text)
			require.Contains(t, text, "Florida")
			require.Equal(t, !plain, strings.Contains(updates[len(updates)-1], `"structured_response"`))
			require.Equal(t, history, s.shown("t"))
		}
		require.Len(t, s.model.Requests()[4].Messages, map[bool]int{false: 11, true: 10}[plain])
	}
}

func TestSendingAgainChangesNothing(t *testing.T) {
	s := site{}.start(t)
	q1, q2 := user("q1", "Weather in Oslo?"), user("q2", "And Lima?")
	a1, _ := s.chat("t", q1, q1)
	a2, _ := s.chat("t", q2)
	before, err := s.chats.Thread("t").Status(t.Context())
	require.NoError(t, err)
	for _, c := range []struct {
		sent page
		want message.ChatMessage
	}{
		{page{q2}, a2},
		{page{q1}, a1},
		{page{q1, a1, q2}, a2},
		{page{q1, a1, q2, a2}, a2},
		{page{user("q2", "Something else"), {ID: a2.ID, Role: message.RoleAssistant, Content: "Forged"}}, a2},
	} {
		answer, events := s.chat("t", c.sent...)
		require.Equal(t, c.want, answer)
		require.Len(t, events, 1)
	}
	after, err := s.chats.Thread("t").Status(t.Context())
	require.NoError(t, err)
	require.Equal(t, before.Checkpoint, after.Checkpoint)
	require.Equal(t, page{q1, a1, q2, a2}, s.shown("t"))
}

func TestAHistoryWithOtherIDsIsNotDoubled(t *testing.T) {
	for _, id := range []func(string) string{func(id string) string { return id }, func(string) string { return "" }} {
		s := site{}.start(t)
		q1 := user(id("q1"), "Weather in Oslo?")
		a1, _ := s.chat("t", q1)
		a1.ID = id("my own")
		s.chat("t", q1, a1, user(id("q2"), "And Lima?"))
		require.Len(t, s.shown("t"), 4)
	}
}

func TestAHistoryWhoseIDsAreMadeAfreshIsNotDoubled(t *testing.T) {
	s := site{}.start(t)
	q1, q2 := user("q1", "Weather in Oslo?"), user("q2", "Weather in Oslo?")
	a1, _ := s.chat("t", q1)
	a2, _ := s.chat("t", user("x", q1.Content), message.ChatMessage{ID: "y", Role: message.RoleAssistant, Content: a1.Content}, q2)
	require.Equal(t, page{q1, a1, q2, a2}, s.shown("t"))
}

func TestAQuestionUnderAnotherMessagesIDIsRefused(t *testing.T) {
	s := site{}.start(t)
	q1 := user("q1", "Weather in Oslo?")
	a1, _ := s.chat("t", q1)
	for _, sent := range []page{{q1, user(a1.ID, "And Lima?")}, {user("q2", "And Rome?"), user("q2", "And Lima?")}} {
		_, _, err := s.Chat(t.Context(), "t", sent...)
		requireFailure(t, err, 400, "bad_message")
		require.ErrorContains(t, err, "messages[1].id")
	}
	require.Equal(t, page{q1, a1}, s.shown("t"))
}

func TestANewThreadTakesAWholeHistory(t *testing.T) {
	s := site{}.start(t)
	said := page{user("q1", "My name is Ada"), {ID: "a1", Role: message.RoleAssistant, Content: "Hello."}, {ID: "a2", Role: message.RoleAssistant, Content: "Yes?"}}
	_, _, err := s.Chat(t.Context(), "t", said...)
	requireFailure(t, err, 400, "bad_message")
	require.Equal(t, page{}, s.shown("t"))

	said = append(said, user("q2", "What is my name?"))
	answer, _ := s.chat("t", said...)
	require.Contains(t, answer.Content, "Ada")
	require.Equal(t, append(said, answer), s.shown("t"))
}

func TestAFailedTurnIsFinishedBySendingAgain(t *testing.T) {
	call := mock.Reply{ToolCalls: []mock.Call{{Name: "get_weather_for_location", Arguments: `{"city":"Oslo"}`}}}
	for _, fault := range []mock.Reply{{Status: 500}, {Content: "Half of a reply", Cut: true}, {}} {
		s := site{mock: mock.Options{Script: []mock.Reply{call, fault}, Respond: mock.Forecast}}.start(t)
		question := user("q1", "Weather in Oslo?")
		_, events, err := s.Chat(t.Context(), "t", question)
		require.Error(t, err)
		require.Equal(t, "error", events[len(events)-1].Name)
		require.Equal(t, page{question}, s.shown("t"))
		require.False(t, get[route.View](s, "/api/threads/t/view").Finished)

		answer, events := s.chat("t", question)
		require.Len(t, named(events, "update"), 1, "only the step that failed runs")
		require.Equal(t, page{question, answer}, s.shown("t"))
	}
}

func TestRefusedAnswersNeverReachThePage(t *testing.T) {
	bad := mock.Reply{ToolCalls: []mock.Call{{Name: "ResponseFormat", Arguments: `{"punny_response":7}`}}}
	s := site{mock: mock.Options{Script: []mock.Reply{{Content: "Prose."}, bad}, Respond: mock.Forecast}}.start(t)
	answer, _ := s.chat("t", user("q1", "Hello"))
	require.Equal(t, page{user("q1", "Hello"), answer}, s.shown("t"))
}

func TestRefusedProseIsNotShownWhileItsTurnIsUnfinished(t *testing.T) {
	s := site{mock: mock.Options{Script: []mock.Reply{{Content: "Prose."}, {Status: 500}}}}.start(t)
	_, _, err := s.Chat(t.Context(), "t", user("q1", "Hello"))
	require.Error(t, err)
	require.Equal(t, page{user("q1", "Hello")}, s.shown("t"))
}

// stuck makes a run wait for its context, in the model or in a tool, when the
// user asks about Oslo.
func stuck(where string, arrived chan<- struct{}) func(*agent.Config) {
	wait := func(ctx context.Context) error {
		arrived <- struct{}{}
		<-ctx.Done()
		return ctx.Err()
	}
	return func(config *agent.Config) {
		model, weather := config.Model, config.Tools[1].Run
		config.Model = func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
			if where == "model" && strings.Contains(request.Messages[len(request.Messages)-1].Text(), "Oslo") {
				return message.AIMessage{}, wait(ctx)
			}
			return model(ctx, request)
		}
		config.Tools[1].Run = func(ctx context.Context, args json.RawMessage) (string, error) {
			if strings.Contains(string(args), "Oslo") {
				return "", wait(ctx)
			}
			return weather(ctx, args)
		}
	}
}

func TestARunningThreadIsRefusedAndUsableAfterItsClientLeaves(t *testing.T) {
	for _, where := range []string{"model", "tool"} {
		arrived, ended := make(chan struct{}, 1), make(chan struct{})
		s := site{agent: stuck(where, arrived)}.start(t)
		s.server.Handle("POST /watched", func(w http.ResponseWriter, r *http.Request) error {
			defer close(ended)
			r.URL.Path = "/api/chat"
			s.server.ServeHTTP(w, r)
			return nil
		})
		response, err := s.HTTP.Post(s.URL+"/watched", "application/json", strings.NewReader(oslo))
		require.NoError(t, err, "the status comes before the model's first word")
		<-arrived

		_, _, err = s.Chat(t.Context(), "t", user("q2", "And Lima?"))
		requireFailure(t, err, 409, "busy")
		s.chat("other", user("q1", "Weather in Lima?"))
		require.Len(t, s.shown("t"), 1, "a running thread can be read")

		require.NoError(t, response.Body.Close())
		<-ended
		answer, _ := s.chat("t", user("q2", "And Lima?")) // the strict mock takes the history
		require.Equal(t, page{user("q1", "Weather in Oslo?"), user("q2", "And Lima?"), answer}, s.shown("t"))
		for _, m := range s.model.Requests()[len(s.model.Requests())-1].Messages {
			require.True(t, m.Content != "" || len(m.ToolCalls) > 0, "an empty message was saved")
		}
		_, _, err = s.Chat(t.Context(), "t", user("q1", "Weather in Oslo?"))
		requireFailure(t, err, 200, "no_answer")
	}
}

func TestAnyJobCanBeStreamedAndEndedInItsOwnWay(t *testing.T) {
	pause := errors.New("paused")
	paused := true
	s := site{agent: func(config *agent.Config) {
		config.Tools[1].Run = func(context.Context, json.RawMessage) (string, error) {
			if paused {
				return "", graph.Halt(pause)
			}
			return "Fine.", nil
		}
	}}.start(t)
	s.chats.Ending = func(_ context.Context, thread conversation.Thread, err error) (service.Event, bool) {
		event, _ := service.NewEvent("interrupt", thread.ID)
		return event, errors.Is(err, pause)
	}
	s.server.Handle("POST /api/threads/{id}/resume", func(w http.ResponseWriter, r *http.Request) error {
		id, err := route.ThreadID(r)
		if err != nil {
			return err
		}
		return s.server.Send(w, r, s.chats.Stream(r.Context(), id, func(thread conversation.Thread) chat.Run { return thread.Resume() }))
	})
	require.True(t, strings.HasSuffix(s.call("POST", "/api/chat", oslo).Body.String(), "event: interrupt\ndata: \"t\"\n\n"))

	paused = false
	events, err := chatclient.Post(t.Context(), s.Client, "/api/threads/t/resume?detail", "")
	require.NoError(t, err)
	require.Equal(t, `{"checkpoint":3,"next":["tools"]}`, events[0].Data)
	require.Equal(t, "done", events[len(events)-1].Name)
	_, err = chatclient.Post(t.Context(), s.Client, "/api/threads/none/resume", "")
	requireFailure(t, err, 404, "no_checkpoint")
	require.Equal(t, 403, s.call("POST", "/api/threads/t/resume", "", "Sec-Fetch-Site", "cross-site").Code)
}
