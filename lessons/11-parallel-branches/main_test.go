package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/program"
)

func call(t *testing.T, args ...string) program.Result {
	return lesson().Capture(t.Context(), program.Call{Args: args})
}

func TestTheLimitChangesTheTimeAndNotTheState(t *testing.T) {
	for limit, seconds := range map[string]string{"1": "13", "2": "9", "3": "7", "8": "7"} {
		got := call(t, "-limit", limit)
		require.Zero(t, got.Code, got.Stderr)
		assert.Contains(t, got.Stdout, "In order: 13 seconds")
		assert.Contains(t, got.Stdout, "Up to "+limit+" at once: "+seconds+" seconds")
		assert.Equal(t, 2, strings.Count(got.Stdout, "radar, Oslo, Lima, Perth, storms, report\n"))
		assert.Equal(t, got, call(t, "-limit", limit), "the same each time")
	}
}

func TestWithoutTheJoinTheReportRunsTwice(t *testing.T) {
	assert.Contains(t, call(t, "-no-join").Stdout, "Perth, report, storms, report\n")
}

func TestEveryModePrintsOnlyJSON(t *testing.T) {
	for _, args := range [][]string{{"-mode=updates"}, {"-mode=values"}, {"-mode=tokens"}, {"-stream=false"}, {"-no-join"}} {
		got := call(t, append(args, "-json")...)
		require.Zero(t, got.Code, got.Stdout)
		require.NotEmpty(t, got.Lines())
		for _, line := range got.Lines() {
			assert.True(t, json.Valid([]byte(line)), line)
		}
	}
}

func TestEachCallIsAnUpdateAndTheThreadIsKept(t *testing.T) {
	db := filepath.Join(t.TempDir(), "threads.db")
	assert.Equal(t, 2, strings.Count(call(t, "-db", db, "-json", "Weather in Quito and Accra?").Stdout, `{"tools":`))
	assert.Regexp(t, "sunny in Quito!\n.*sunny in Accra!\n", call(t, "-db", db, "-show").Stdout)
}

func TestWrongCallsAreRefused(t *testing.T) {
	for _, args := range [][]string{{"-limit=0"}, {"-no-join", "Hello"}} {
		assert.Equal(t, 2, call(t, args...).Code, args)
	}
}
