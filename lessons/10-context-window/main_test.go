package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
	"example.com/agent-workbook/shared/program"
)

// turns is enough to outgrow the budget twice over. The run in the lesson's text,
// which the workbook's verify command checks, has all 100.
const turns = 16

func call(t *testing.T, args ...string) program.Result {
	return lesson(turns).Capture(t.Context(), program.Call{Args: args})
}

func TestOnlyTheSummaryIsSmallAndRemembers(t *testing.T) {
	lines := call(t, "-json", "-stream=false", "-budget", "400").Lines()
	require.Len(t, lines, 3)
	for i, want := range []struct{ small, remembers bool }{{false, true}, {true, false}, {true, true}} {
		var o outcome
		require.NoError(t, json.Unmarshal([]byte(lines[i]), &o))
		assert.Equal(t, want.small, slices.Max(o.Tokens) <= 400, o.Keep)
		assert.Equal(t, want.remembers, o.KnowsName, o.Keep)
		assert.Equal(t, 2+(turns-2)*4+2, o.Messages, o.Keep)
		assert.Len(t, o.Tokens, turns, o.Keep)
		assert.Equal(t, o.Keep == "summary", o.Requests >= 2*turns, "only summaries cost more requests, and there are several")
	}
}

func TestPlotPutsEachLineAtItsHeight(t *testing.T) {
	flat := func(how strategy, tokens int) outcome {
		return outcome{strategy: how, Tokens: slices.Repeat([]int{tokens}, plotTurns)}
	}
	drawn := plot([]outcome{flat(strategies[0], 1000), flat(strategies[2], 240)})
	assert.Contains(t, drawn, " 1000 |"+strings.Repeat("#", plotColumns)+"\n")
	assert.Contains(t, drawn, "  250 |"+strings.Repeat("o", plotColumns)+"\n")
}

func TestWithNoLimitATurnIsRefused(t *testing.T) {
	got := call(t, "-json", "-keep", "all", "-window", "300")
	assert.Equal(t, 1, got.Code)
	assert.Contains(t, got.Stdout, `"kind":"context_length"`)
}

func TestEveryDialectsOverflowIsRecoveredFrom(t *testing.T) {
	for _, dialect := range mock.Dialects() {
		t.Run(dialect, func(t *testing.T) {
			server := mocktest.New(t, mock.Options{Dialect: dialect, ContextWindow: 250})
			g, err := newForecaster(provider.New(provider.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: server.HTTPClient()}), "trim", 5000)
			require.NoError(t, err)
			thread := conversation.In(g, new(store.Memory), "1")
			for _, city := range cities[:5] {
				state, err := thread.Start(chat.Add(message.Human("Weather in " + city + "?"))).Final(t.Context())
				require.NoError(t, err)
				assert.Contains(t, state.Messages[len(state.Messages)-1].Text(), "sunny in "+city)
			}
			refused := slices.ContainsFunc(server.Requests(), func(r mock.Request) bool { return r.Refusal != "" })
			assert.Equal(t, dialect != "ollama", refused, "only ollama drops messages in silence")
		})
	}
}

func TestARestartFindsTheSummary(t *testing.T) {
	flags := []string{"-db", filepath.Join(t.TempDir(), "threads.db"), "-budget", "400"}
	first := call(t, append(flags, introduction, "Weather in Oslo?", "And Lima?", "And Accra?", "Thanks!")...)
	require.Zero(t, first.Code, first.Stderr)
	assert.Contains(t, first.Stdout, "The user's name is Ada.")

	second := call(t, append(flags, lastQuestion)...)
	assert.Contains(t, second.Stdout, "Your name is Ada")
	assert.Equal(t, 1, strings.Count(second.Stdout, "sending"), "one request, so no summary was paid for")
}

func TestWrongCalls(t *testing.T) {
	for _, args := range [][]string{{"-keep", "some"}, {"-budget", "0"}, {"-window", "-1"}} {
		assert.Equal(t, 2, call(t, args...).Code, args)
	}
	got := call(t, "-budget", "50", "Hello")
	assert.Equal(t, 1, got.Code)
	assert.Contains(t, got.Stderr, "so raise it")
}
