package route_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/inspect"
	"example.com/agent-workbook/shared/mock"
)

func (s *site) steps() []inspect.Step { return get[[]inspect.Step](s, "/api/threads/t/steps") }

func (s *site) step(id int64) inspect.Detail {
	return get[inspect.Detail](s, fmt.Sprint("/api/threads/t/steps/", id))
}

func TestTheInspectorShowsEachRequestAsTheModelSawIt(t *testing.T) {
	// A wrapper that drops old turns and tries again, as lessons 09 and 10 do.
	wrap := func(config *agent.Config) {
		model := config.Model
		config.Model = func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
			if len(request.Messages) > 11 {
				request.Messages = slices.Concat(request.Messages[:1], request.Messages[8:])
			}
			if reply, err := model(ctx, request); err == nil {
				return reply, nil
			}
			return model(ctx, request)
		}
	}
	s := site{agent: wrap, mock: mock.Options{Script: []mock.Reply{{Status: 500}}, Respond: mock.Forecast}}.start(t)
	for i, text := range []string{"what is the weather outside?", "Are you sure?", "Are you sure?", "And <Oslo> & \u2028 Lima?"} {
		s.chat("t", user(fmt.Sprint("q", i), text))
	}
	var shown []json.RawMessage
	var state chat.State
	for _, step := range s.steps() {
		detail := s.step(step.Checkpoint)
		task := detail.Tasks[0]
		require.Len(t, detail.Before.Messages, len(state.Messages))
		require.Equal(t, slices.Concat(state.Messages, task.Update.Messages), detail.After.Messages)
		require.Equal(t, task.Node == agent.ModelNode, task.Usage.TotalTokens > 0)
		require.Equal(t, task.Node == graph.Start, step.Question != "")
		require.Len(t, task.Forms, len(task.Update.Messages))
		require.Equal(t, task.Node == graph.Start || len(step.Next) == 0, task.Forms[0].Page != nil)
		shown, state = append(shown, task.Requests...), detail.After
	}
	sent := s.model.Requests()
	require.Len(t, shown, len(sent))
	for i := range sent {
		require.JSONEq(t, string(sent[i].Raw), string(shown[i]))
	}
	require.Equal(t, "message.HumanMessage{\n  ID: \"q0\",\n  Content: message.Content{\n    Text: \"what is the weather outside?\",\n  },\n}",
		s.step(1).Tasks[0].Forms[0].Runtime)
	require.Equal(t, 404, s.call("GET", "/api/threads/t/steps/2", "").Code, "record 2 is a note")
	require.Equal(t, 404, s.call("GET", "/api/threads/t/steps/-1", "").Code, "nothing is waiting")
}

func TestTheInspectorShowsAFailedRequest(t *testing.T) {
	s := site{mock: mock.Options{Script: []mock.Reply{{Status: 500}}}}.start(t)
	s.call("POST", "/api/chat", oslo)
	require.EqualValues(t, inspect.Waiting, s.steps()[1].Checkpoint)
	require.JSONEq(t, string(s.model.Requests()[0].Raw), string(s.step(inspect.Waiting).Tasks[0].Requests[0]))
}

func TestTheInspectorFollowsTheNewestBranch(t *testing.T) {
	s := site{}.start(t)
	s.chat("t", user("q1", "Weather in Oslo?"))
	old := s.steps()
	fork := s.chats.Thread("t").From(func(_ context.Context, log *checkpoint.Log[chat.State, chat.Update]) (chat.Step, error) {
		at := chat.Step{Checkpoint: 1, State: s.step(1).After}
		log.Branch(at)
		writes := []graph.Write[chat.Update]{{Node: "tools"}, {Task: 1, Node: "tools", Update: chat.Add(message.Human("And Lima?"))}}
		state, err := s.chats.Graph.Apply(at.State, writes)
		return chat.Step{Writes: writes, State: state, Next: []graph.Task{{Node: "model"}}}, err
	})
	_, err := fork.Final(inspect.Attach(t.Context(), s.chats.Store, "t"))
	require.NoError(t, err)

	steps := s.steps()
	require.Len(t, steps, 5)
	require.Equal(t, []string{"tools", "tools"}, steps[1].Nodes)
	forked := s.step(steps[1].Checkpoint)
	require.Len(t, forked.Before.Messages, 1)
	require.Empty(t, forked.Tasks[0].Requests, "the request after checkpoint 1 belongs to the old branch")
	require.Len(t, s.step(old[1].Checkpoint).Tasks[0].Requests, 1)
	require.Contains(t, string(s.step(steps[2].Checkpoint).Tasks[0].Requests[0]), "Lima")
}

func TestSavedRequestsGrowInStepWithAThread(t *testing.T) {
	s := site{plain: true, mock: mock.Options{Script: []mock.Reply{{Content: "Yes."}}, RepeatLast: true}}.start(t)
	var sizes []int
	for i := range 30 {
		s.chat("t", user(fmt.Sprint("q", i), "Are you sure?"))
		records, err := s.chats.Store.Read(t.Context(), "t", store.Newest, 2)
		require.NoError(t, err)
		require.Equal(t, "request.1", records[1].Kind)
		sizes = append(sizes, len(records[1].Data))
	}
	require.InDelta(t, sizes[1], sizes[29], 2, "the thirtieth request costs what the second did")
}

func TestRequestsOfFormat1StillOpen(t *testing.T) {
	data, err := os.ReadFile("../../testdata/requests-v1.json")
	require.NoError(t, err)
	var records []struct {
		store.Record
		Data json.RawMessage
	}
	require.NoError(t, json.Unmarshal(data, &records))
	s := site{}.start(t)
	for _, r := range records {
		r.Record.Data = r.Data
		require.NoError(t, s.chats.Store.Append(t.Context(), "t", r.Record))
	}
	require.JSONEq(t, `{"model":"forecaster","stream":true,"messages":[{"role":"user","content":"Hello"},{"role":"assistant","content":"Hi."},{"role":"user","content":"Rain?"}]}`,
		string(s.step(inspect.Waiting).Tasks[0].Requests[0]))
}

func TestAStepsSummaryShowsTheStartOfEachCallsArguments(t *testing.T) {
	calls := []mock.Call{
		{Name: "get_user_location"},
		{Name: "get_weather_for_location", Arguments: `{"city":"Oslo"}`},
		{Name: "a", Arguments: `{"city":"` + strings.Repeat("é", 99) + `"}`},
		{Name: "b", Arguments: `{"city":`},
	}
	s := site{mock: mock.Options{Script: []mock.Reply{{ToolCalls: calls}}, Respond: mock.Forecast}}.start(t)
	s.chat("t", user("q1", "Hello"))
	want := `get_user_location() · get_weather_for_location("city":"Oslo") · a("city":"` + strings.Repeat("é", 32) + `…) · b({"city":)`
	require.Equal(t, want, s.steps()[1].Summary)
}
