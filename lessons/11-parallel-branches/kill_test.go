package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
)

// uneven runs a join of a short branch and a fan-out that comes a step later, on
// the thread in db. Each task of the fan-out calls work first.
func uneven(t *testing.T, db string, resume bool, work func(i int)) (state string) {
	b := graph.New(func(state, update string) (string, error) { return state + update, nil })
	b.Execute = parallel.Execute[string, string](1)
	for _, name := range []string{"short", "long", "report"} {
		b.AddNode(name, func(context.Context, string) (string, error) { return " " + name, nil })
	}
	b.AddNode("work", parallel.Worker(func(_ context.Context, _ string, i int) (string, error) {
		work(i)
		return " " + strconv.Itoa(i), nil
	}))
	b.AddEdge(graph.Start, "short", "long")
	b.Connect("long", parallel.FanOut[string, string]("work", func(string) []int { return []int{1, 2, 3} }))
	parallel.Join(b, []string{"short", "work"}, "report")
	g, err := b.Compile()
	require.NoError(t, err)
	require.NoError(t, session.WithStore(t.Context(), db, func(s store.Store) error {
		thread := checkpoint.Thread[string, string]{Graph: g, Store: s, ID: "main"}
		run := thread.Start("input")
		if resume {
			run = thread.Resume()
		}
		state, err = run.Final(t.Context())
		return err
	}))
	return state
}

func TestAProcessIsKilledWhileAJoinIsHalfFull(t *testing.T) {
	if db := os.Getenv("LESSON_11_DOOMED_DB"); db != "" {
		uneven(t, db, false, func(i int) {
			if i == 3 {
				fmt.Println("stuck")
				_, _ = io.Copy(io.Discard, os.Stdin) // until the kill
			}
		})
		return
	}
	db := filepath.Join(t.TempDir(), "threads.db")
	doomed := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	doomed.Env = append(os.Environ(), "LESSON_11_DOOMED_DB="+db)
	_, err := doomed.StdinPipe()
	require.NoError(t, err)
	stdout, err := doomed.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, doomed.Start())
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, doomed.Process.Kill())
	require.Error(t, doomed.Wait())
	require.Equal(t, "stuck\n", line)

	var ran atomic.Int64
	assert.Equal(t, "input long short 1 2 3 report", uneven(t, db, true, func(int) { ran.Add(1) }))
	assert.EqualValues(t, 1, ran.Load(), "the two tasks that had finished must not run again")
}
