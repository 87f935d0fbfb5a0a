package llama_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/scripts/e2e/llama"
	"example.com/agent-workbook/scripts/e2e/rig"
)

func TestTheFirstAgentAndItsStreamingProject(t *testing.T) {
	const said = "The train leaves at 08:25."
	server := llama.Start(t, 8192, llama.Call("list_files", `{}`), llama.Call("read_file", `{"path": "trip.txt"}`), said)
	launcher := rig.Build(t, "00-first-agent")
	for _, project := range []string{"0", "6"} {
		output, err := live(t, server.Env, launcher, "-project", project, "-dir", "../../../lessons/00-first-agent/testdata/desk", "-raw", "When is my train?")
		require.NoError(t, err, output)
		assert.Contains(t, output, "The train to Bergen", "the file went to the server")
		assert.Contains(t, output, "[request 3]")
		assert.NotContains(t, output, "[request 4]")
	}
}
