package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
	"example.com/agent-workbook/shared/program"
)

const beTheProgram = "WORKBOOK_TEST_BE_THE_PROGRAM"

// TestMain lets the test binary stand in for the program, which saves a build.
func TestMain(m *testing.M) {
	if os.Getenv(beTheProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

func liveEnv(server *mock.Server) map[string]string {
	return map[string]string{"OPENAI_BASE_URL": server.URL, "OPENAI_API_KEY": "none", "OPENAI_MODEL": "mock"}
}

func process(t *testing.T, env map[string]string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), beTheProgram+"=1", "GORACE=atexit_sleep_ms=0")
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// heldAt starts the program, and returns once its nth request has reached the
// mock. That request is answered only after release is called.
func heldAt(t *testing.T, n int, args ...string) (cmd *exec.Cmd, server *mock.Server, release func() string) {
	t.Helper()
	arrived, released, exited := make(chan struct{}), make(chan struct{}), make(chan struct{})
	var count atomic.Int64
	server = mocktest.Server(t, mock.Options{Respond: func(request mock.Request) mock.Reply {
		if count.Add(1) == int64(n) {
			close(arrived)
			select {
			case <-released:
			case <-exited:
			}
		}
		return mock.Forecast(request)
	}})
	var printed strings.Builder
	cmd = process(t, liveEnv(server), append(args, "-live")...)
	cmd.Stdout, cmd.Stderr = &printed, &printed
	require.NoError(t, cmd.Start())
	go func() {
		defer close(exited)
		_ = cmd.Wait() // the caller reads cmd.ProcessState
	}()
	select {
	case <-arrived:
	case <-exited:
		t.Fatalf("the program ended before request %d: %s", n, &printed)
	}
	return cmd, server, func() string {
		close(released)
		<-exited
		return printed.String()
	}
}

func TestKilledWhileTheModelThinks(t *testing.T) {
	want := message.Transcript(messages(t, question))
	for n := 1; n <= 3; n++ {
		t.Run(fmt.Sprint("request ", n), func(t *testing.T) {
			db := newDB(t)
			cmd, server, release := heldAt(t, n, "-db", db, question)
			require.NoError(t, cmd.Process.Kill())
			release()
			kept := messages(t, "-db", db, "-show")
			require.Len(t, kept, 2*n-1)

			got := lesson().Capture(t.Context(), program.Call{Args: []string{"-live", "-db", db, "-resume"}, Env: liveEnv(server)})
			require.Zero(t, got.Code, got.Stderr)
			assert.Len(t, server.Requests(), 4, "only the request that was cut short is sent again")
			after := messages(t, "-db", db, "-show")
			assert.Equal(t, want, message.Transcript(after))
			assert.Equal(t, kept, after[:len(kept)])
		})
	}
}

// Here the kill races with the program, and may land in the middle of a save.
func TestKilledJustAfterPrinting(t *testing.T) {
	want := message.Transcript(messages(t, question))
	for printed := 1; printed <= 6; printed++ {
		db := newDB(t)
		cmd := process(t, nil, "-db", db, question)
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		for lines := bufio.NewScanner(stdout); !strings.HasPrefix(lines.Text(), fmt.Sprint("saved ", printed)); {
			require.True(t, lines.Scan())
		}
		_ = cmd.Process.Kill() // it may have finished
		_ = cmd.Wait()
		require.GreaterOrEqual(t, len(messages(t, "-db", db, "-show")), printed)
		assert.Equal(t, want, message.Transcript(messages(t, "-db", db, "-resume")))
	}
}

func TestANewTurnAfterACrashAnswersTheOpenCalls(t *testing.T) {
	db := newDB(t)
	printed, err := process(t, nil, "-db", db, "-crash", "2", "Weather in Oslo and Lima?").CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(printed), "crashed")
	after := message.Transcript(messages(t, "-db", db, "My name is Ada"))
	assert.Contains(t, after, "call_1 (failed)")
	assert.Contains(t, after, "call_2 (failed)")
}

func TestOfTwoProcessesOneGetsAConflict(t *testing.T) {
	db := newDB(t)
	cmd, _, release := heldAt(t, 2, "-db", db, "-json", question)
	winner := messages(t, "-db", db, "My name is Ada")
	assert.Contains(t, release(), `{"error":{"kind":"conflict"`)
	assert.Equal(t, 1, cmd.ProcessState.ExitCode())
	assert.Equal(t, winner, messages(t, "-db", db, "-show"))
	assert.Contains(t, messages(t, "-db", db, "What is my name?")[len(winner)+1].Text(), "Ada")
}

func TestSeveralProcessesMakeOneFile(t *testing.T) {
	db := newDB(t)
	printed := make([]strings.Builder, 6)
	var all []*exec.Cmd
	for i := range printed {
		cmd := process(t, nil, "-db", db, "-thread", fmt.Sprint(i), question)
		cmd.Stderr = &printed[i]
		require.NoError(t, cmd.Start())
		all = append(all, cmd)
	}
	for i, cmd := range all {
		assert.NoError(t, cmd.Wait(), &printed[i])
	}
	for i := range all {
		assert.Len(t, messages(t, "-db", db, "-thread", fmt.Sprint(i), "-show"), 6)
	}
}
