package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

func succeeds(t *testing.T, stdin string, args ...string) program.Result {
	t.Helper()
	result := lesson().Capture(t.Context(), program.Call{Args: args, Stdin: stdin})
	require.Zero(t, result.Code, result.Stderr)
	return result
}

func TestTheDemonstrationShowsEventsUnderTheirPaths(t *testing.T) {
	result := succeeds(t, "")
	require.Regexp(t, `(?s)in tools/ask_forecaster.*│ tools.*sunny in Oslo.*in tools/ask_alerter.*asks.*went out to Bergen`, result.Stdout)
	require.Equal(t, result, succeeds(t, ""))
	for _, line := range result.Lines() {
		require.LessOrEqual(t, term.Width(line), 100, line)
	}
}

func TestJSONGivesAChildsEventsAPath(t *testing.T) {
	for mode, want := range map[string]string{"updates": "model tools model", "values": "", "tokens": "model"} {
		var nodes []string
		for _, line := range succeeds(t, "", "-json", "-mode", mode, "Weather in Oslo?").Lines() {
			var event nestedEvent
			require.NoError(t, json.Unmarshal([]byte(line), &event), line)
			if event.Path != nil && (event.Token == "" || nodes == nil) {
				require.Len(t, event.Path, 1)
				require.Contains(t, event.Path[0], "tools/ask_forecaster/")
				nodes = append(nodes, event.Node)
			}
		}
		require.Equal(t, want, strings.Join(nodes, " "), mode)
	}
}

func TestAChildSeesTheUser(t *testing.T) {
	require.Contains(t, succeeds(t, "", "-user", "2", "-stream=false", "what is the weather outside?").Stdout, "sunny in SF")
}

func TestAnApprovalIsTyped(t *testing.T) {
	require.Contains(t, succeeds(t, "Send a storm alert for Lima\na\n", "-i").Stdout, "went out to Lima")
}

func TestAnApprovalComesFromAnotherProcess(t *testing.T) {
	db := filepath.Join(t.TempDir(), "desk.db")
	const id = "2.0/alerter/2.0/approve"
	asked := succeeds(t, "", "-db", db, "Send a storm alert for Lima").Stdout
	require.Contains(t, asked, id)
	require.NotContains(t, asked, "SENT")
	require.Contains(t, succeeds(t, "", "-db", db, "-show").Stdout, id)
	require.Contains(t, succeeds(t, "", "-db", db, "-resume").Stdout, id)
	require.Equal(t, 1, strings.Count(succeeds(t, "", "-db", db, "-approve", id).Stdout, "SENT"))

	again := lesson().Capture(t.Context(), program.Call{Args: []string{"-db", db, "-approve", id, "-json"}})
	require.Equal(t, 1, again.Code)
	require.Contains(t, again.Stdout, `"kind":"unknown_question"`)
}

func TestAPlainCallCannotPause(t *testing.T) {
	result := lesson().Capture(t.Context(), program.Call{Args: []string{"-naive", "-json", "Send a storm alert for Oslo"}})
	require.Equal(t, 1, result.Code)
	require.Contains(t, result.Stdout, `"kind":"no_thread"`)
}

func TestDeltasNameAChildsTask(t *testing.T) {
	got := succeeds(t, "", "-json", "-mode", "deltas", "Weather in Oslo?").Stdout
	require.Regexp(t, `\{"path":\[\{"node":"tools".*"tool":"get_weather_for_location","arguments":`, got)
}
