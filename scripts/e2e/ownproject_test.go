package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

func TestTheManualsOwnProjectRunsOnASolvedCopy(t *testing.T) {
	in := newInstaller(t)
	home := t.TempDir()
	work, project := filepath.Join(home, "work"), filepath.Join(home, "myagent")
	in.run(in.root, nil, "go", "install", "./scripts/workbook")
	in.run(home, nil, in.tool(), "start")
	in.run(work, nil, in.tool(), "skip", "1-14")
	in.run(work, nil, in.tool(), "skip", "16")

	page, err := os.ReadFile(filepath.Join(in.root, "docs", "own-project.md"))
	require.NoError(t, err)
	program := regexp.MustCompile("(?s)```go\n(package main.*?)```").FindSubmatch(page)
	require.NotNil(t, program)
	sums, err := os.ReadFile(filepath.Join(work, "go.sum"))
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(project, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(project, "main.go"), program[1], 0o644))
	// With the copy's sums, -mod=mod does the work of "go mod tidy" with no network.
	require.NoError(t, os.WriteFile(filepath.Join(project, "go.sum"), sums, 0o644))
	env := []string{"GOPROXY=off", "OPENAI_API_KEY=none", "OPENAI_MODEL=mock", "OPENAI_BASE_URL=" + mocktest.Server(t, mock.Options{}).URL}
	in.run(project, env, "go", "mod", "init", "myagent")
	in.run(project, env, "go", "mod", "edit", "-replace", "mywork=../work")

	assert.Regexp(t, `(?s)^ai +call_1 .*tool +call_1 Rain in Oslo\.\nai .*Rain in Oslo`, in.run(project, env, "go", "run", "-mod=mod", "."))
	assert.Contains(t, in.run(project, env, "go", "run", "."), "call_2", "the second process carries the thread on")
}
