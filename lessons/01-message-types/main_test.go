package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/agent-workbook/shared/program"
)

func TestProgram(t *testing.T) {
	for name, c := range map[string]struct{ args, want []string }{
		"demonstration": {nil, []string{"accepted", "refused, role", "refused, tool_call_id", "{Turns:1 Replies:2 Calls:2 Results:2 Failures:1 Tokens:155}"}},
		"naive":         {[]string{"-naive"}, []string{`we saved        {"role":"system"`, "cannot unmarshal"}},
		"turns":         {[]string{"Fog?", "Hail\x1b[2J?"}, []string{`{"id":"m1","role":"user","content":"Fog?"}`, `{"id":"m2","type":"human","content":"Hail\u001b[2J?"}`}},
	} {
		t.Run(name, func(t *testing.T) {
			got := lesson().Capture(t.Context(), program.Call{Args: c.args})
			assert.Zero(t, got.Code, got.Stderr)
			assert.NotContains(t, got.Stdout, "\x1b")
			for _, want := range c.want {
				assert.Contains(t, got.Stdout, want)
			}
		})
	}
}

func TestNaiveRefusesTurns(t *testing.T) {
	assert.Equal(t, 2, lesson().Capture(t.Context(), program.Call{Args: []string{"-naive", "hi"}}).Code)
}

func TestABlankTurnReachesValidate(t *testing.T) {
	got := lesson().Capture(t.Context(), program.Call{Args: []string{"  "}})
	assert.Equal(t, 1, got.Code)
	assert.Contains(t, got.Stderr, "content: is empty")
}
