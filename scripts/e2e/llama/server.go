// Package llama runs llama.cpp's server on a tiny model that plays a script.
//
// A test then goes through a real server's chat template, tokenizer, grammar,
// tool-call parser, streaming and errors, with no download. That shows that we
// speak the protocol, and nothing about how a trained model behaves.
package llama

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/scripts/e2e/rig"
)

// A Server is llama-server, on loopback.
type Server struct {
	*rig.Server
	// Env points a program that has -live at this server.
	Env []string
}

// Start serves a model that reads at most window tokens, one for each character.
// A request that holds k assistant messages gets replies[k], or else the last.
func Start(t *testing.T, window int, replies ...string) Server {
	t.Helper()
	rig.Require(t)
	program, err := exec.LookPath("llama-server")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("needs llama-server on the PATH: install conda-forge's llama.cpp")
	}
	require.NoError(t, err, "install conda-forge's llama.cpp")
	model, err := scripted(replies)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "scripted.gguf")
	require.NoError(t, os.WriteFile(file, model, 0o644))

	server := rig.Listen(t, exec.Command(program, "--model", file, "--host", "127.0.0.1", "--port", "0", "--offline", "--jinja",
		"--api-key", rig.Key, "--threads", "1", "--parallel", "1", "--ctx-size", strconv.Itoa(window)))
	return Server{server, []string{"OPENAI_BASE_URL=" + server.URL + "/v1", "OPENAI_API_KEY=" + rig.Key, "OPENAI_MODEL=scripted"}}
}
