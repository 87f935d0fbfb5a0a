package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
	"example.com/agent-workbook/shared/program"
)

func TestProgram(t *testing.T) {
	for name, c := range map[string]struct {
		call program.Call
		code int
		want []string
	}{
		"demonstration": {program.Call{}, 0, []string{"└─?> tools", "Request 1: 2 messages, offering get_user_location, get_weather_for_location", "Request 3: 6 messages", "sunny in Florida!"}},
		"another user":  {program.Call{Args: []string{"-user", "2"}}, 0, []string{"sunny in SF!"}},
		"typed turns":   {program.Call{Args: []string{"-i"}, Stdin: "Rain in Oslo?\nAre you sure?\n"}, 0, []string{"sunny in Oslo!", "Request 3: 2 messages", "Sure about what?"}},
		"naive":         {program.Call{Args: []string{"-naive"}}, 1, []string{"Request 2: 3 messages", "400"}},
		"naive turns":   {program.Call{Args: []string{"-naive", "hi"}}, 2, []string{"takes no turns"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := lesson().Capture(t.Context(), c.call)
			assert.Equal(t, c.code, got.Code, got.Stderr)
			for _, want := range c.want {
				assert.Contains(t, got.Stdout+got.Stderr, want)
			}
		})
	}
}

func TestJSONIsTheStateAfterEachTurn(t *testing.T) {
	server := mocktest.Server(t, mock.Options{})
	got := lesson().Capture(t.Context(), program.Call{
		Args: []string{"-json", "-live", "what is the weather outside?", "Are you sure?"},
		Env:  map[string]string{"OPENAI_BASE_URL": server.URL, "OPENAI_API_KEY": "test-key", "OPENAI_MODEL": "mock"},
	})
	require.Zero(t, got.Code, got.Stderr)
	var states, requests []int
	for _, line := range got.Lines() {
		var state chat.State
		require.NoError(t, json.Unmarshal([]byte(line), &state))
		states = append(states, len(state.Messages))
	}
	for _, request := range server.Requests() {
		requests = append(requests, len(request.Messages))
	}
	assert.Equal(t, []int{6, 2}, states)
	assert.Equal(t, []int{2, 4, 6, 2}, requests)
}
