package conformance_test

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/scripts/conformance"
)

const counter = `{"name": "counter", "kind": "thread", "lesson": 5, "state": {"n": "sum"},
	"graph": {"nodes": {"a": [{"op": "put", "field": "n", "value": 2}]}, "edges": [["__start__", "a"]]},
	"actions": [{"do": "run", "input": {"n": 1}, "expect": {
		"error": null, "runs": {"a": 1}, "updates": [[{"a": {"n": 2}}]], "values": [{"n": 1}, {"n": 3}],
		"state": {"n": 3}, "next": [], "interrupts": []}}]}`

func replay(t *testing.T, text string, lesson int) error {
	t.Helper()
	cases, err := conformance.Load(fstest.MapFS{"case.json": {Data: []byte(text)}})
	require.NoError(t, err)
	return conformance.Replay(t.Context(), cases[0], lesson, &store.Memory{})
}

func TestReplayFailsOnWhatItDoesNotKnow(t *testing.T) {
	require.NoError(t, replay(t, counter, math.MaxInt))
	for known, unknown := range map[string]string{
		`"next"`: `"mood"`, `"input"`: `"output"`, `"run"`: `"walk"`, `"put"`: `"take"`,
		`"sum"`: `"product"`, `"edges"`: `"arrows"`, `"thread"`: `"rope"`,
	} {
		assert.ErrorContains(t, replay(t, strings.Replace(counter, known, unknown, 1), math.MaxInt), strings.Trim(unknown, `"`))
	}
}

func TestStreamsAreCheckedFromLesson06(t *testing.T) {
	wrong := strings.Replace(counter, `{"n": 1}, {"n": 3}`, `{"n": 3}`, 1)
	assert.NoError(t, replay(t, wrong, 5))
	assert.ErrorContains(t, replay(t, wrong, 6), "values")
}

// A replay that skipped a key would pass with any value under it.
func TestEveryExpectedKeyIsChecked(t *testing.T) {
	cases, err := conformance.Load(os.DirFS("cases"))
	require.NoError(t, err)
	require.Len(t, cases, 176)
	tried := map[string]bool{}
	for _, c := range cases {
		for i, original := range c.Actions {
			var action map[string]json.RawMessage
			var expect map[string]json.RawMessage
			require.NoError(t, json.Unmarshal(original, &action))
			require.NoError(t, json.Unmarshal(action["expect"], &expect))
			for key := range expect {
				if sort := c.Kind + string(action["do"]) + key; !tried[sort] {
					tried[sort] = true
					action["expect"] = json.RawMessage(`{"` + key + `": ["wrong"]}`)
					c.Actions[i], err = json.Marshal(action)
					require.NoError(t, err)
					assert.Error(t, conformance.Replay(t.Context(), c, math.MaxInt, &store.Memory{}), "%s: %s", c.Name, key)
				}
			}
			c.Actions[i] = original
		}
	}
}

func TestLayersAreReplayedOnlyFromLesson16(t *testing.T) {
	t.Setenv("LANGGRAPH_CASES", "")
	for lesson, want := range map[string]int{"15": 176, "16": 176 + 16} {
		t.Setenv("LANGGRAPH_LESSON", lesson)
		cases, _, err := conformance.FromEnv()
		require.NoError(t, err)
		assert.Len(t, cases, want)
	}
}

func TestCorners(t *testing.T) {
	cases, err := conformance.Load(os.DirFS("testdata/corners"))
	require.NoError(t, err)
	for _, c := range cases {
		assert.NoError(t, conformance.Replay(t.Context(), c, math.MaxInt, &store.Memory{}), c.Name)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	t.Setenv("LANGGRAPH_LESSON", "six")
	_, _, err := conformance.FromEnv()
	assert.ErrorContains(t, err, "LANGGRAPH_LESSON")

	t.Setenv("LANGGRAPH_LESSON", "")
	t.Setenv("LANGGRAPH_CASES", t.TempDir())
	_, _, err = conformance.FromEnv()
	assert.ErrorContains(t, err, "holds a case", "an empty folder must not pass")
}
