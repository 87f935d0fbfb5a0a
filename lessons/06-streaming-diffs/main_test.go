package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

const (
	question     = "what is the weather outside?"
	beTheProgram = "WORKBOOK_TEST_BE_THE_PROGRAM"
)

// TestMain lets the test binary stand in for the program, which saves a build.
func TestMain(m *testing.M) {
	if os.Getenv(beTheProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

func newDB(t *testing.T) string { return filepath.Join(t.TempDir(), "t.db") }

func liveEnv(url string) map[string]string {
	return map[string]string{"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "sk-not-a-real-key", "OPENAI_MODEL": "mock"}
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	got := lesson().Capture(t.Context(), program.Call{Args: args})
	require.Zero(t, got.Code, got.Stdout+got.Stderr)
	return got.Stdout
}

func decode[T any](t *testing.T, lines string) (all []T) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var value T
		require.NoError(t, json.Unmarshal([]byte(line), &value), line)
		all = append(all, value)
	}
	return all
}

func nodes(t *testing.T, lines string) string {
	t.Helper()
	var names []string
	for _, event := range decode[map[string]chat.Update](t, lines) {
		for node, update := range event {
			assert.Len(t, update.Messages, 1)
			names = append(names, node)
		}
	}
	return strings.Join(names, " ")
}

func TestTwoProcessesShareAThread(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	for live, want := range map[string][]int{"-live=false": nil, "-live": {2, 4, 6, 8, 10}} {
		server, db := mocktest.Server(t, mock.Options{}), newDB(t)
		turn := func(text string) string {
			cmd := exec.CommandContext(t.Context(), self, live, "-json", "-db", db, "-thread", "a", text)
			cmd.Env = append(os.Environ(), beTheProgram+"=1", "GORACE=atexit_sleep_ms=0")
			for name, value := range liveEnv(server.URL) {
				cmd.Env = append(cmd.Env, name+"="+value)
			}
			printed, err := cmd.CombinedOutput()
			require.NoError(t, err, string(printed))
			return nodes(t, string(printed))
		}
		assert.Equal(t, "model tools model tools model", turn(question))
		assert.Equal(t, "model tools model", turn("Are you sure?"))
		var sizes []int
		for _, request := range server.Requests() {
			sizes = append(sizes, len(request.Messages))
		}
		assert.Equal(t, want, sizes, live)
	}
}

func TestPlainOutputIsSteadyAndFits(t *testing.T) {
	for flag, want := range map[string]string{
		"-mode=updates": "  h a t a t a h a t A\n",
		"-mode=values":  "state  human  " + question,
		"-mode=tokens":  "tools  (running get_user_location)\n",
		"-whole":        "3 steps, then gets 10 messages, of which it had 7",
	} {
		got := output(t, flag)
		assert.Contains(t, got, want)
		assert.Equal(t, got, output(t, flag))
		for line := range strings.SplitSeq(got, "\n") {
			assert.LessOrEqual(t, term.Width(line), 100, line)
		}
	}
}

func TestALongStateIsShortened(t *testing.T) {
	assert.Contains(t, output(t, question, question, "Hello"), "+ ")
}

func TestValuesAndTokensAsJSON(t *testing.T) {
	var sizes []int
	states := decode[chat.State](t, output(t, "-json", "-mode", "values"))
	for _, state := range states {
		sizes = append(sizes, len(state.Messages))
	}
	require.Equal(t, []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, sizes)

	var text strings.Builder
	for _, token := range decode[map[string]string](t, output(t, "-json", "-mode", "tokens", question)) {
		assert.Equal(t, map[string]string{"node": "model", "token": token["token"]}, token)
		text.WriteString(token["token"])
	}
	assert.Equal(t, states[5].Messages[5].Text(), text.String())
}

func TestResumeStreamsOnlyWhatWasLeft(t *testing.T) {
	for _, flag := range []string{"-json", "-json=false"} {
		db := newDB(t)
		server := mocktest.Server(t, mock.Options{Script: []mock.Reply{
			{ToolCalls: []mock.Call{{Name: "get_user_location", Arguments: "{}"}}}, {Content: "It is sunny in Florida.", Cut: true},
		}})
		got := lesson().Capture(t.Context(), program.Call{Args: []string{"-live", "-json", "-db", db, question}, Env: liveEnv(server.URL)})
		require.Equal(t, 1, got.Code)
		require.Len(t, got.Lines(), 3)
		assert.Contains(t, got.Lines()[2], `{"error":{"kind":"truncated"`)

		if resumed := output(t, flag, "-db", db, "-resume"); flag == "-json" {
			assert.Equal(t, "model tools model", nodes(t, resumed))
		} else {
			assert.Contains(t, resumed, "  h a t A\n")
		}
		assert.Empty(t, output(t, "-json", "-db", db, "-resume"))
		assert.Len(t, decode[chat.State](t, output(t, "-json", "-db", db, "-show"))[0].Messages, 6)
	}
}

func TestLiveFailuresSayWhatToFix(t *testing.T) {
	replying := func(reply mock.Reply) map[string]string {
		return liveEnv(mocktest.Server(t, mock.Options{Respond: func(mock.Request) mock.Reply { return reply }}).URL)
	}
	noKey, wrongPath := replying(mock.Reply{Content: "Hi"}), replying(mock.Reply{Content: "Hi"})
	delete(noKey, "OPENAI_API_KEY")
	wrongPath["OPENAI_BASE_URL"] += "/nowhere"
	cases := map[string]map[string]string{
		"-live needs OPENAI_API_KEY": noKey,
		"Check OPENAI_BASE_URL (":    wrongPath,
		"not its web site":           replying(mock.Reply{Body: "<html>\nWelcome\n</html>\n", Headers: map[string]string{"Content-Type": "text/html"}}),
		"Set OPENAI_API_KEY":         replying(mock.Reply{Status: 401, Error: "wrong key sk-not-a-real-key"}),
		"this model has no tools":    replying(mock.Reply{Status: 400, Error: "this model has no tools"}),
		"check that OPENAI_MODEL":    replying(mock.Reply{Status: 400}),
	}
	stopped, err := mock.Listen("", mock.Options{})
	require.NoError(t, err)
	require.NoError(t, stopped.Close())
	cases["Nothing answered at"] = liveEnv(stopped.URL)

	for want, env := range cases {
		for _, flag := range []string{"-mode=updates", "-mode=tokens", "-json", "-whole"} {
			got := lesson().Capture(t.Context(), program.Call{Args: []string{"-live", flag, question}, Env: env})
			assert.Equal(t, 1, got.Code, want)
			assert.Contains(t, got.Stdout+got.Stderr, want, flag)
			assert.NotContains(t, got.Stdout+got.Stderr, "sk-not-a-real-key")
		}
	}
}

func TestAModelsTextCannotDriveTheTerminal(t *testing.T) {
	server := mocktest.Server(t, mock.Options{Respond: func(mock.Request) mock.Reply { return mock.Reply{Content: "sun\x1b[2J ny"} }})
	for _, mode := range []string{"updates", "values", "tokens"} {
		got := lesson().Capture(t.Context(), program.Call{Args: []string{"-live", "-mode", mode, "-i"}, Env: liveEnv(server.URL), Stdin: "Hi\n"})
		assert.Contains(t, got.Stdout, `sun\x1b[2J ny`)
	}
}

func TestAChatOutlivesAFailedTurn(t *testing.T) {
	chatWith := func(call program.Call) program.Result {
		server := mocktest.Server(t, mock.Options{Script: []mock.Reply{{Status: 400, Error: "out of sorts"}}, Respond: mock.Forecast})
		call.Args, call.Env = append(call.Args, "-live"), liveEnv(server.URL)
		got := lesson().Capture(t.Context(), call)
		assert.Equal(t, 1, got.Code)
		assert.Equal(t, 1, strings.Count(got.Stdout+got.Stderr, "out of sorts"))
		return got
	}
	for _, flag := range []string{"-mode=updates", "-mode=values", "-json"} {
		got := chatWith(program.Call{Args: []string{"-i", flag}, Stdin: "Hello\nWeather in Oslo?\n"})
		assert.Contains(t, got.Stdout, "sunny in Oslo", flag)
		assert.Contains(t, got.Stdout+got.Stderr, "1 of the turns above failed", flag)
	}
	assert.NotContains(t, chatWith(program.Call{Args: []string{"Hello", "Weather in Oslo?"}}).Stdout, "Oslo", "without -i, a failure ends the program")
}

func TestOnlyDeltasShowReasoningAndArguments(t *testing.T) {
	printed := func(args ...string) string {
		server := mocktest.Server(t, mock.Options{Dialect: "deepseek", Script: []mock.Reply{
			{Reasoning: "Look it up.", ToolCalls: []mock.Call{{Name: "get_weather_for_location", Arguments: `{"city":"Oslo"}`}}},
			{Reasoning: "Say it.", Content: "Sunny."},
		}})
		got := lesson().Capture(t.Context(), program.Call{Args: append(args, "-live", question), Env: liveEnv(server.URL)})
		require.Zero(t, got.Code, got.Stdout+got.Stderr)
		return got.Stdout
	}
	assert.Regexp(t, `model  \(thinking\) Look it up.\nmodel  \S+ get_weather_for_location \{"city":"Oslo"\}\n`, printed("-mode=deltas"))
	assert.NotContains(t, printed("-mode=tokens"), "thinking")
	assert.Equal(t, `{"node":"model","token":"Sunny."}`+"\n", printed("-mode=tokens", "-json"))

	type line struct {
		MessageID                   string `json:"message_id"`
		Token, Reasoning, Arguments string
	}
	var ids []string
	joined := map[string]string{}
	for _, l := range decode[line](t, printed("-mode=deltas", "-json")) {
		ids = append(ids, l.MessageID)
		joined[l.MessageID] += l.Reasoning + l.Arguments + l.Token
	}
	assert.Equal(t, map[string]string{ids[0]: `Look it up.{"city":"Oslo"}`, ids[len(ids)-1]: "Say it.Sunny."}, joined)
}

func TestRawShowsTheServersLines(t *testing.T) {
	assert.Contains(t, output(t, "-raw", "Hello"), "data: [DONE]\n\nThe text, piece by piece: Hello!| I|")
	assert.Equal(t, 2, lesson().Capture(t.Context(), program.Call{Args: []string{"-raw", "-json"}}).Code)
}
