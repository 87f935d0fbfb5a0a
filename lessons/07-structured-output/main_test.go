package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

func call(t *testing.T, args ...string) program.Result {
	return lesson().Capture(t.Context(), program.Call{Args: args})
}

func TestTheDemonstrationLabelsDiffAndState(t *testing.T) {
	got := call(t)
	require.Zero(t, got.Code, got.Stderr)
	figures := func(label string) (all []string) {
		for _, match := range regexp.MustCompile(label+` +(\d+) message`).FindAllStringSubmatch(got.Stdout, -1) {
			all = append(all, match[1])
		}
		return all
	}
	assert.Equal(t, strings.Fields("2 4 6 9 11"), figures("sent"))
	assert.Equal(t, strings.Fields("1 2 3 4 5 7 8 9 10 12"), figures("state"))
	assert.Equal(t, 8, strings.Count(got.Stdout, "diff  + "))
	for _, line := range got.Lines() {
		assert.LessOrEqual(t, term.Width(line), 100)
	}
}

func TestJSONHoldsOnlyTheUpdates(t *testing.T) {
	lines := call(t, "-json", "-user", "2").Lines()
	require.Len(t, lines, 8)
	for _, last := range []string{lines[4], lines[7]} {
		var event map[string]chat.Update
		require.NoError(t, json.Unmarshal([]byte(last), &event))
		assert.Len(t, event["model"].Messages, 2)
		assert.Contains(t, forecast.Text(event["model"].StructuredResponse), "SF")
	}
}

func TestAnAnswerThatIsSentBackKeepsItsCity(t *testing.T) {
	for _, native := range []string{"-native=false", "-native"} {
		got := call(t, "-fumble", "2", native, "Weather in Oslo?")
		assert.Regexp(t, `\nanswer PunnyResponse: .*Oslo`, got.Stdout)
		assert.NotContains(t, got.Stdout, "get_user_location")
	}
}

func TestEveryModeEndsWithTheAnswer(t *testing.T) {
	for _, mode := range []string{"updates", "values", "tokens"} {
		for _, native := range []string{"-native=false", "-native"} {
			got := call(t, "-mode", mode, native, "Weather in Oslo?")
			assert.Zero(t, got.Code, got.Stderr)
			assert.Regexp(t, `\nanswer PunnyResponse: .*Oslo`, got.Stdout)
		}
	}
}

func TestAttemptsAreCountedAcrossProcesses(t *testing.T) {
	db := filepath.Join(t.TempDir(), "threads.db")
	for _, args := range [][]string{{"-fumble", "3", "Weather in Oslo?"}, {"-fumble", "1", "-resume"}} {
		got := call(t, append(args, "-json", "-db", db)...)
		require.Equal(t, 1, got.Code)
		assert.Contains(t, got.Lines()[len(got.Lines())-1], `"kind":"no_structured_response"`)
	}
	got := call(t, "-db", db, "-resume")
	assert.Zero(t, got.Code, got.Stderr)
	assert.Regexp(t, `\nanswer PunnyResponse: .*Oslo`, got.Stdout)
}

func TestProseDoesNotDecode(t *testing.T) {
	got := call(t, "-prose")
	assert.Equal(t, 1, got.Code)
	assert.Contains(t, got.Stderr, "not a forecast.Answer")
}

func TestWrongCalls(t *testing.T) {
	assert.Equal(t, 2, call(t, "-fumble", "-1").Code)
	assert.Equal(t, 2, call(t, "-prose", "-native").Code)
}
