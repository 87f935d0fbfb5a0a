package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/program"
)

func run(t *testing.T, args ...string) program.Result {
	return lesson().Capture(t.Context(), program.Call{Args: args})
}

func TestProgram(t *testing.T) {
	for name, c := range map[string]struct {
		args []string
		code int
		want string
	}{
		"the drawing":        {nil, 0, "└─?> lookup\n          └──> model (again)"},
		"the cycle":          {nil, 0, "Step 3: model wrote\n  ai     Your name is Ada"},
		"a way out":          {[]string{"Are you sure?"}, 0, "Messages in the state: 4. Next: nothing."},
		"one conversation":   {[]string{"My name is Bo.", "What is my name?"}, 0, "Your name is Bo"},
		"one call":           {[]string{"-naive"}, 0, "I do not know your name"},
		"the chatbot":        {[]string{"-chatbot", "My name is Bo.", "What is my name?"}, 0, "Your name is Bo"},
		"an exact limit":     {[]string{"-limit", "3"}, 0, "Your name is Ada"},
		"a limit too low":    {[]string{"-json", "-limit", "2"}, 1, `"kind":"step_limit"`},
		"no limit":           {[]string{"-limit", "0"}, 2, "1 or more"},
		"flags that clash":   {[]string{"-naive", "-chatbot"}, 2, "at most one"},
		"an escape sequence": {[]string{"hi\x1b[2J"}, 0, `hi\x1b[2J`},
	} {
		t.Run(name, func(t *testing.T) {
			got := run(t, c.args...)
			assert.Equal(t, c.code, got.Code, got.Stderr)
			assert.Contains(t, got.Stdout+got.Stderr, c.want)
		})
	}
}

func TestJSONHasALineForEachStep(t *testing.T) {
	var nodes []string
	for i, line := range run(t, "-json").Lines() {
		var step struct {
			Writes []graph.Write[chat.Update]
			State  chat.State
		}
		require.NoError(t, json.Unmarshal([]byte(line), &step))
		assert.Len(t, step.State.Messages, i+1)
		nodes = append(nodes, step.Writes[0].Node)
	}
	assert.Equal(t, []string{graph.Start, "model", "lookup", "model"}, nodes)
}

func TestJSONWithoutStepsIsStoredMessages(t *testing.T) {
	for _, flag := range []string{"-naive", "-chatbot"} {
		var stored []message.SerializedMessage
		require.NoError(t, json.Unmarshal([]byte(run(t, "-json", flag).Stdout), &stored))
		assert.Len(t, stored, 2)
	}
}
