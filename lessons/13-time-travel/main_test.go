package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

// onDisk returns a way to run the program on one database, as a new process would.
func onDisk(t *testing.T) func(code int, args ...string) program.Result {
	db := filepath.Join(t.TempDir(), "travel.db")
	return func(code int, args ...string) program.Result {
		t.Helper()
		result := lesson().Capture(t.Context(), program.Call{Args: append([]string{"-db", db, "-thread", "trip"}, args...)})
		require.Equal(t, code, result.Code, "%q: %s", args, result.Stderr)
		return result
	}
}

func TestTheDemonstrationDrawsAFork(t *testing.T) {
	result := lesson().Capture(t.Context(), program.Call{})
	require.Zero(t, result.Code, result.Stderr)
	require.Regexp(t, `(?s)3 tools  Florida\n +4 ├─ model.* 7 └─ tools  Oslo\n.*\* 10 .*Oslo`, result.Stdout)
	require.Equal(t, result, lesson().Capture(t.Context(), program.Call{}))
	for _, line := range result.Lines() {
		require.LessOrEqual(t, term.Width(line), 100, line)
	}
}

func TestGoingBackAcrossProcesses(t *testing.T) {
	run := onDisk(t)
	run(0, "Weather in Oslo?")
	require.Contains(t, run(0, "-at", "2").Stdout, "next: tools")
	run(0, "-at", "2", "-replay")
	run(0, "-at", "2", "Weather in Lima?", "Thanks!")

	var parents []int64
	for _, line := range run(0, "-tree", "-json").Lines() {
		var c listed
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		parents = append(parents, c.Parent)
	}
	require.Equal(t, []int64{0, 1, 2, 3, 2, 5, 6, 2, 8, 9, 10, 11, 12}, parents)
	require.NotContains(t, run(0, "-show").Stdout, "sunny in Oslo")
	require.Contains(t, run(0, "-at", "4", "-json").Stdout, "sunny in Oslo")
}

func TestEditRewritesEachSortOfMessage(t *testing.T) {
	run := onDisk(t)
	run(0, "Weather in Oslo?")
	require.Contains(t, run(0, "-at", "1", "-edit", "Weather in Rome?", "-resume").Stdout, "sunny in Rome")
	require.Contains(t, run(0, "-at", "2", "-edit", "Look outside.", "-show").Stdout, "is finished")
	run(0, "-at", "3", "-edit", "Hail\x1b[2J")
	resumed := run(0, "-resume").Stdout
	require.Regexp(t, `model +ai .*Hail`, resumed)
	require.NotContains(t, resumed, "\x1b")
}

func TestAReplayAsksForApprovalAgain(t *testing.T) {
	run := onDisk(t)
	run(0, "Send a storm alert for Oslo")
	require.Contains(t, run(0, "-approve", "2.0/approve").Stdout, "SENT")
	replayed := run(0, "-at", "2", "-replay").Stdout
	require.Contains(t, replayed, "7.0/approve")
	require.NotContains(t, replayed, "SENT")
}

func TestABadCallLeavesTheThreadAsItWas(t *testing.T) {
	run := onDisk(t)
	run(0, "Hello!")
	before := run(0, "-tree", "-json")
	for _, id := range []string{"9", "0", "-1"} {
		for _, also := range [][]string{nil, {"-replay"}, {"-edit", "Hi"}, {"Hi"}} {
			require.Contains(t, run(1, append([]string{"-json", "-at", id}, also...)...).Stdout, `"kind":"no_checkpoint"`)
		}
	}
	for _, args := range []string{"-replay", "-edit Hi", "-at 1 -edit=", "-at 1 -edit Hi -replay", "-at 1 -resume", "-at 1 -show", "-at one", "-at 1 -approve x"} {
		run(2, strings.Fields(args)...)
	}
	require.Equal(t, before, run(0, "-tree", "-json"))
	require.Equal(t, 2, lesson().Capture(t.Context(), program.Call{Args: []string{"-at", "1"}}).Code)
}

func TestATreeOfManyForksKeepsItsLabels(t *testing.T) {
	history := make([]entry, 200)
	for i := range history {
		history[i].Checkpoint, history[i].Parent = int64(i+1), int64(i-i%2) // each even one has two children
	}
	lines := strings.Split(strings.TrimSpace(drawTree(history)), "\n")
	require.Len(t, lines, len(history))
	for i, line := range lines {
		require.Contains(t, line, fmt.Sprintf("(back to %d)", history[i].Parent))
	}
}

func TestLookingAtAPausedThreadPrintsOnlyWhatWasAskedFor(t *testing.T) {
	run := onDisk(t)
	require.Contains(t, run(0, "-tree").Stderr, "does not exist")
	require.Contains(t, run(1, "-at", "1").Stderr, "does not exist")
	run(0, "Send a storm alert for Oslo")
	require.NotContains(t, run(0, "-at", "1").Stdout, "Paused")
	require.Len(t, run(0, "-tree", "-json").Lines(), 2)
	require.Contains(t, run(1, "-at", "3").Stderr, "-tree")
}
