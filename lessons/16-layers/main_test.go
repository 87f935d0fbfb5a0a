package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/program"
)

func call(t *testing.T, args ...string) program.Result {
	return lesson().Capture(t.Context(), program.Call{Args: args})
}

func TestTheDemonstrationSendsEachAlertOnce(t *testing.T) {
	result := call(t)
	require.Zero(t, result.Code, result.Stderr)
	assert.Equal(t, 2, strings.Count(result.Stdout, "SENT"))
}

func TestAlertsGoOutInOrderAcrossProcesses(t *testing.T) {
	flags := []string{"-json", "-db", filepath.Join(t.TempDir(), "threads.db"), "-thread", "storm"}
	result := call(t, append(flags, "Send a storm alert for Oslo and Bergen")...)
	for _, city := range []string{"Oslo", "Bergen"} {
		require.Zero(t, result.Code, result.Stderr)
		var asked struct{ Questions []interrupt.Question }
		lines := result.Lines()
		require.NoError(t, json.Unmarshal([]byte(lines[len(lines)-1]), &asked))
		require.Len(t, asked.Questions, 1)
		assert.NotContains(t, call(t, append(flags, "-resume")...).Stdout, `"sent"`)

		result = call(t, append(flags, "-approve", asked.Questions[0].ID)...)
		assert.Equal(t, 1, strings.Count(result.Stdout, `{"sent":`))
		assert.Contains(t, result.Stdout, `{"sent":{"city":"`+city)
	}
	assert.NotContains(t, result.Stdout, "questions")
}

func TestTheUserReachesATool(t *testing.T) {
	assert.Contains(t, call(t, "-user", "2", "what is the weather outside?").Stdout, "sunny in SF")
}

func TestEveryLayerRunsTogether(t *testing.T) {
	result := call(t, "-layers", "stuck, structured, window, repeats, shout, approve", "Weather in Oslo?")
	require.Zero(t, result.Code, result.Stderr)
	assert.Contains(t, result.Stdout, "do not repeat")
	assert.Contains(t, result.Stdout, "structured_response")
}

func TestWrongFlagsAreRefused(t *testing.T) {
	for want, args := range map[string][]string{
		`"windwo"`:          {"-layers", "windwo"},
		"-rounds":           {"-rounds", "-1"},
		"must hold approve": {"-layers", "window", "-db", filepath.Join(t.TempDir(), "threads.db")},
	} {
		result := call(t, args...)
		assert.Equal(t, 2, result.Code, want)
		assert.Contains(t, result.Stderr, want)
	}
}
