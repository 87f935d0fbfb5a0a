package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/lessons/08-chat-service/solution/route"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
	"example.com/agent-workbook/shared/program"
)

// start runs the server, and returns a function that stops it.
func start(t *testing.T, env map[string]string, args ...string) (chatclient.Client, func()) {
	ctx, cancel := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	code := make(chan int, 1)
	go func() {
		defer writer.Close()
		code <- lesson().Execute(ctx, program.Process{
			Args:   append([]string{"-addr", "127.0.0.1:0", "-pace", "0"}, args...),
			Getenv: func(name string) string { return env[name] },
			Stdout: writer, Stderr: io.Discard,
		})
	}()
	line, err := bufio.NewReader(reader).ReadString('\n')
	require.NoError(t, err)
	require.Regexp(t, `^listening on http://127\.0\.0\.1:[1-9]\d*\n$`, line)
	return chatclient.Client{URL: strings.Fields(line)[2]}, func() {
		cancel()
		require.Zero(t, <-code)
	}
}

func TestThreadsOutliveTheServer(t *testing.T) {
	db := filepath.Join(t.TempDir(), "threads.db")
	client, stop := start(t, nil, "-db", db, "-user", "2")
	answer, _, err := client.Chat(t.Context(), "trip", chatclient.User("q1", "what is the weather outside?"))
	require.NoError(t, err)
	require.Contains(t, answer.Content, "SF")
	stop()

	client, stop = start(t, nil, "-db", db, "-plain")
	defer stop()
	shown, err := client.Messages(t.Context(), "trip")
	require.NoError(t, err)
	require.Equal(t, answer, shown[1])
	listed, err := chatclient.Get[[]route.Thread](t.Context(), client, "/api/threads")
	require.NoError(t, err)
	require.Equal(t, "trip", listed[0].ID)
	_, events, err := client.Chat(t.Context(), "trip", chatclient.User("q2", "Are you sure?"))
	require.NoError(t, err)
	require.NotContains(t, events[len(events)-2].Data, "structured_response")
}

func TestLiveKeepsTheKeyFromClients(t *testing.T) {
	const key = "sk-test-0123456789abcdef"
	model := mocktest.Server(t, mock.Options{Script: []mock.Reply{{Status: 401, Error: "Incorrect API key: " + key}}})
	client, stop := start(t, map[string]string{"OPENAI_BASE_URL": model.URL, "OPENAI_API_KEY": key, "OPENAI_MODEL": "m"}, "-live")
	defer stop()
	_, _, err := client.Chat(t.Context(), "trip", chatclient.User("q1", "Hello"))
	require.ErrorContains(t, err, "Incorrect API key")
	require.NotContains(t, err.Error(), key)
	step, err := chatclient.Get[json.RawMessage](t.Context(), client, "/api/threads/trip/steps/-1")
	require.NoError(t, err)
	require.Contains(t, string(step), `"model":"m"`)
	require.NotContains(t, string(step), key)
}

func TestDemonstrations(t *testing.T) {
	for flag, want := range map[string]string{"-demo": "< 400 Bad Request", "-clash": "tab 1 fails"} {
		first := lesson().Capture(t.Context(), program.Call{Args: []string{flag}})
		require.Zero(t, first.Code, first.Stderr)
		require.Contains(t, first.Stdout, want)
		require.Equal(t, first, lesson().Capture(t.Context(), program.Call{Args: []string{flag}}))

		lines := lesson().Capture(t.Context(), program.Call{Args: []string{flag, "-json"}}).Lines()
		require.NotEmpty(t, lines)
		for _, line := range lines {
			require.True(t, json.Valid([]byte(line)), line)
		}
	}
}

func TestWrongCalls(t *testing.T) {
	for _, args := range [][]string{{"hello"}, {"-demo", "-db", "x.db"}, {"-thread", "t"}, {"-addr", "8080"}} {
		require.Equal(t, 2, lesson().Capture(t.Context(), program.Call{Args: args}).Code, args)
	}
}
