package main_test

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

const weatherTool = "get_weather_for_location"

var (
	threeCities = chat.Add(message.Human("Weather in Oslo, Lima and Perth?"))
	agents      = map[string]func(agent.Config) (*chat.Builder, error){"plain": agent.New, "structured": structured.New[forecast.Answer]}
)

// config is a forecaster on the mock, whose weather tool first calls before.
func config(t *testing.T, before func(ctx context.Context, city string) error) agent.Config {
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mocktest.New(t, mock.Options{}).HTTPClient()})
	weather := tool.Must(tool.New(weatherTool, "The weather.", func(ctx context.Context, place forecaster.Place) (string, error) {
		return "Sunny in " + place.City, before(ctx, place.City)
	}))
	return agent.Config{Model: client.Reply, Tools: []tool.Tool{weather}}
}

// threadOf draws an agent, and splits it unless limit is 0.
func threadOf(t testing.TB, draw func(agent.Config) (*chat.Builder, error), c agent.Config, limit int, s store.Store) conversation.Thread {
	b, err := draw(c)
	require.NoError(t, err)
	if limit > 0 {
		percall.Split(b, limit)
	}
	g, err := b.Compile()
	require.NoError(t, err)
	return conversation.In(g, s, "main")
}

func TestSplitChangesOnlyHowLongATurnTakes(t *testing.T) {
	waits := map[string]time.Duration{"Oslo": 3, "Lima": 1, "Perth": 2}
	for name, draw := range agents {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				turn := func(limit int) (string, time.Duration) {
					c := config(t, func(_ context.Context, city string) error { time.Sleep(waits[city]); return nil })
					begin := time.Now()
					state, err := threadOf(t, draw, c, limit, new(store.Memory)).Start(threeCities).Final(t.Context())
					require.NoError(t, err)
					require.Equal(t, name == "structured", state.StructuredResponse != nil)
					return message.Transcript(state.Messages), time.Since(begin)
				}
				want, inOrder := turn(0)
				got, atOnce := turn(3)
				assert.Equal(t, want, got)
				assert.Equal(t, []time.Duration{6, 3}, []time.Duration{inOrder, atOnce})
			})
		})
	}
}

func TestAFinishedCallDoesNotRunAgain(t *testing.T) {
	for _, c := range []struct {
		name, agent string
		firstLimit  int
		want        map[string]int
	}{
		{"plain", "plain", 3, map[string]int{"Oslo": 1, "Lima": 2, "Perth": 1}},
		{"structured", "structured", 3, map[string]int{"Oslo": 1, "Lima": 2, "Perth": 1}},
		{"unless it was made before the split", "plain", 0, map[string]int{"Oslo": 2, "Lima": 2, "Perth": 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var mu sync.Mutex
			runs, s := map[string]int{}, new(store.Memory)
			counting := config(t, func(_ context.Context, city string) error {
				mu.Lock()
				defer mu.Unlock()
				if runs[city]++; city == "Lima" && runs[city] == 1 {
					return graph.Halt(errors.New("power cut"))
				}
				return nil
			})
			_, err := threadOf(t, agents[c.agent], counting, c.firstLimit, s).Start(threeCities).Final(t.Context())
			require.ErrorContains(t, err, "power cut")
			state, err := threadOf(t, agents[c.agent], counting, 3, s).Resume().Final(t.Context())
			require.NoError(t, err)
			assert.Equal(t, c.want, runs)
			assert.Regexp(t, "Sunny in Oslo\n.*Sunny in Lima\n.*Sunny in Perth\n", message.Transcript(state.Messages))
		})
	}
}

func TestCallIsKnownOnlyInASplitAgent(t *testing.T) {
	for _, limit := range []int{0, 3} {
		c := config(t, func(ctx context.Context, city string) error {
			call, ok := percall.Call(ctx)
			if assert.Equal(t, limit > 0, ok) && ok {
				assert.Contains(t, string(call.Args), city)
			}
			return nil
		})
		_, err := threadOf(t, agent.New, c, limit, new(store.Memory)).Start(threeCities).Final(t.Context())
		require.NoError(t, err)
	}
	_, ok := percall.Call(t.Context())
	assert.False(t, ok)
}

// manyCalls runs a turn on a new thread, in which the model makes width calls.
func manyCalls(t testing.TB, name string, width int) {
	calls := make([]message.ToolCall, width)
	for i := range calls {
		calls[i] = message.NewToolCall("call_"+strconv.Itoa(i), weatherTool, "{}")
	}
	model := func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		switch {
		case len(request.Messages) == 1:
			return message.AI("", calls...), nil
		case name == "structured":
			return message.AI("", message.NewToolCall("answer", structured.ToolName, `{"punny_response":"Sunny."}`)), nil
		}
		return message.AI("Sunny."), nil
	}
	sunny := tool.Tool{Spec: llm.ToolSpec{Name: weatherTool}, Run: func(context.Context, json.RawMessage) (string, error) { return "Sunny.", nil }}
	thread := threadOf(t, agents[name], agent.Config{Model: model, Tools: []tool.Tool{sunny}}, percall.DefaultLimit, new(store.Memory))
	state, err := thread.Start(threeCities).Final(t.Context())
	require.NoError(t, err)
	require.Equal(t, calls[width-1].ID, state.Messages[width+1].(message.ToolMessage).ToolCallID)
}

func TestMemoryIsLinearInTheNumberOfCalls(t *testing.T) {
	for name := range agents {
		bytesPerCall := func(width int) float64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			manyCalls(t, name, width)
			runtime.ReadMemStats(&after)
			return float64(after.TotalAlloc-before.TotalAlloc) / float64(width)
		}
		assert.Less(t, bytesPerCall(1000), 1.5*bytesPerCall(100), name)
	}
}

func BenchmarkCalls(b *testing.B) {
	for _, name := range []string{"plain", "structured"} {
		for _, width := range []int{1000, 10_000} {
			b.Run(name+"/"+strconv.Itoa(width), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					manyCalls(b, name, width)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*width), "ns/call")
			})
		}
	}
}
