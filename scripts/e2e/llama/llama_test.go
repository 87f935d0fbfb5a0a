package llama_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/scripts/e2e/llama"
	"example.com/agent-workbook/scripts/e2e/rig"
)

const (
	question = "what is the weather outside?"
	pun      = "Florida is having a ray of a day. 晴"
	surePun  = "Sure beyond a shadow of a drought."
)

var (
	locate  = llama.Call("get_user_location", `{}`)
	florida = llama.Call("get_weather_for_location", `{"city": "Florida"}`)
	oslo    = llama.Call("get_weather_for_location", `{"city": "Oslo"}`)
)

func answer(text string) string {
	return llama.Call("ResponseFormat", `{"punny_response": "`+text+`"}`)
}

// live runs a lesson's program on the server, and returns all that it printed.
func live(t *testing.T, env []string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), program, append([]string{"-live"}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	assert.NotContains(t, string(output), rig.Key)
	return string(output), err
}

func TestAnAgentCallsToolsAndAnswers(t *testing.T) {
	server := llama.Start(t, 8192, locate, florida+"\n"+oslo, pun)
	for lesson, variants := range map[string][][]string{
		"04-tool-messages":   {{}},
		"06-streaming-diffs": {{}},
		"09-real-providers":  {{}, {"-stream=false"}},
	} {
		program := rig.Build(t, lesson)
		for _, flags := range variants {
			output, err := live(t, server.Env, program, append(flags, "-json", question)...)
			require.NoError(t, err, "%s %s\n%s", lesson, flags, output)
			for _, want := range []string{"always sunny in Florida", "always sunny in Oslo", pun} {
				assert.Contains(t, output, want, "%s %s", lesson, flags)
			}
		}
		if lesson == "09-real-providers" {
			output, err := live(t, append(server.Env, "OPENAI_API_KEY=wrong"), program, "-json", question)
			require.Error(t, err)
			assert.Contains(t, output, `"kind":"auth"`)

			output, err = live(t, server.Env, program, "-json", "-max-tokens", "2", question)
			require.Error(t, err)
			assert.Contains(t, output, `"kind":"truncated"`)
		}
	}
}

func TestStructuredAnswersOverTwoTurns(t *testing.T) {
	server := llama.Start(t, 8192, locate, florida, answer(pun), oslo, answer(surePun))

	output, err := live(t, server.Env, rig.Build(t, "07-structured-output"), "-json", question, "And in Oslo?")
	require.NoError(t, err, output)
	assert.Contains(t, output, `"punny_response":"`+pun)
	assert.Contains(t, output, `"punny_response":"`+surePun)

	// The service is restarted between the turns, so the second goes out from the database.
	program, db := rig.Build(t, "15-postgres"), filepath.Join(t.TempDir(), "threads.db")
	for _, turn := range []struct{ id, text, want string }{{"q1", question, pun}, {"q2", "And in Oslo?", surePun}} {
		service := rig.Start(t, program, server.Env, "-live", "-db", db)
		got, _, err := chatclient.Client{URL: service.URL}.Chat(t.Context(), "trip", chatclient.User(turn.id, turn.text))
		require.NoError(t, err, service.Output())
		assert.Contains(t, got.Content, turn.want)
		service.Kill()
	}
}

func TestAConversationOutgrowsARealWindow(t *testing.T) {
	server := llama.Start(t, 2048, pun)
	program := rig.Build(t, "10-context-window")
	var turns []string
	for _, city := range []string{"Oslo", "Lima", "Pune", "Rome", "Kyiv", "Baku"} {
		turns = append(turns, strings.Repeat("How is the weather in "+city+"? ", 10))
	}

	output, err := live(t, server.Env, program, append([]string{"-json", "-keep", "all"}, turns...)...)
	require.Error(t, err, output)
	assert.Contains(t, output, `"kind":"context_length"`)

	// The budget is far above the window, so only the server's refusal can shrink the request.
	for _, keep := range []string{"trim", "summary"} {
		output, err = live(t, server.Env, program, append([]string{"-json", "-keep", keep, "-budget", "4000"}, turns...)...)
		require.NoError(t, err, output)
		assert.GreaterOrEqual(t, strings.Count(output, pun), len(turns))
	}
}
