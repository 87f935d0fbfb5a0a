package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	workbook "example.com/agent-workbook"
	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
)

func TestTheToolHoldsTheWholeCourse(t *testing.T) {
	inTool, err := course.Load(workbook.Files, workbook.Release)
	require.NoError(t, err)
	onDisk, err := course.Load(os.DirFS("../.."), workbook.Release)
	require.NoError(t, err)
	want, err := onDisk.Version()
	require.NoError(t, err)
	got, err := inTool.Version()
	require.NoError(t, err)
	require.Equal(t, want, got, "embed.go leaves out a file that a copy needs")
	require.NotEmpty(t, inTool.Exercises())
}

// BenchmarkWaits times the tool as a learner meets it: a new process, on the
// whole course. Every exercise is solved, which is the most work for list.
func BenchmarkWaits(b *testing.B) {
	c, err := course.Load(workbook.Files, workbook.Release)
	require.NoError(b, err)
	tool, err := gocmd.Module{Dir: "../.."}.Build(b.Context(), "scripts/workbook", b.TempDir())
	require.NoError(b, err)
	dir := b.TempDir()
	run := func(b *testing.B, program string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(b, err, "%s", output)
	}
	run(b, tool, "start", ".")
	run(b, tool, "skip", fmt.Sprintf("0-%d", c.Lessons[len(c.Lessons)-1].Number))

	for _, args := range [][]string{{"list"}, {"hint", "1.1"}} {
		b.Run(args[0], func(b *testing.B) {
			for b.Loop() {
				run(b, tool, args...)
			}
		})
	}

	// The two take turns, each after an edit that no cache has seen. The answer
	// is unfinished, as it is after most saves.
	for _, id := range []string{"0.1", "1.1"} {
		b.Run("check-"+id, func(b *testing.B) {
			selection, err := c.Select(id)
			require.NoError(b, err)
			e := selection.Only
			starter, err := c.Render(e.Starter)
			require.NoError(b, err)
			afterEdit := func(program string, args ...string) time.Duration {
				edited := fmt.Appendf(nil, "%s\nvar Edit%d int\n", starter, time.Now().UnixNano())
				require.NoError(b, os.WriteFile(filepath.Join(dir, e.File), edited, 0o644))
				cmd, began := exec.Command(program, args...), time.Now()
				cmd.Dir = dir
				output, err := cmd.CombinedOutput()
				require.Error(b, err)
				require.Contains(b, string(output), "FAIL: "+e.TestPrefix())
				return time.Since(began)
			}
			bare := []string{"test", "./" + e.Package(), "-run", e.TestPrefix()}
			afterEdit("go", bare...)
			var withTool, withGo time.Duration
			for b.Loop() {
				withTool += afterEdit(tool, "check", e.ID)
				withGo += afterEdit("go", bare...)
			}
			b.ReportMetric(float64(withTool)/float64(b.N), "ns/op")
			b.ReportMetric(float64(withGo)/float64(b.N), "go-test-ns/op")
			b.ReportMetric(float64(withTool)/float64(withGo), "times-go-test")
		})
	}
}
