package main

import (
	"bufio"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
)

// BenchmarkFirstPage times workbook read in a new copy, from the start of the
// process until the last byte of a page.
func BenchmarkFirstPage(b *testing.B) {
	tool, err := gocmd.Module{Dir: "../.."}.Build(b.Context(), "scripts/workbook", b.TempDir())
	require.NoError(b, err)
	dir := b.TempDir()
	require.NoError(b, exec.Command(tool, "start", dir).Run())

	for name, page := range map[string]string{"front": "/", "lesson": "/lessons/05-checkpointing/index.html"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				cmd := exec.CommandContext(b.Context(), tool, "-C", dir, "read", "--no-open", "--addr", "127.0.0.1:0")
				stdout, err := cmd.StdoutPipe()
				require.NoError(b, err)
				require.NoError(b, cmd.Start())
				line, err := bufio.NewReader(stdout).ReadString('\n')
				require.NoError(b, err)
				response, err := http.Get(strings.TrimSpace(strings.TrimPrefix(line, "listening on ")) + page)
				require.NoError(b, err)
				_, err = io.Copy(io.Discard, response.Body)
				require.NoError(b, err)
				require.NoError(b, response.Body.Close())
				require.Equal(b, http.StatusOK, response.StatusCode)

				b.StopTimer()
				require.NoError(b, cmd.Process.Kill())
				_ = cmd.Wait() // it reports the kill
				b.StartTimer()
			}
		})
	}
}
