package main

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
	"example.com/agent-workbook/shared/program"
)

func run(t *testing.T, stdin string, args ...string) program.Result {
	return lesson().Capture(t.Context(), program.Call{Args: args, Stdin: stdin})
}

func storedIn(t *testing.T, got program.Result) (stored []message.SerializedMessage) {
	require.Zero(t, got.Code, got.Stdout)
	require.Len(t, got.Lines(), 1)
	require.NoError(t, json.Unmarshal([]byte(got.Stdout), &stored))
	return stored
}

func TestTheModelReadsTheWholeDemonstration(t *testing.T) {
	stored := storedIn(t, run(t, "", "-json"))
	require.Len(t, stored, 4)
	assert.Contains(t, stored[3].Content.String(), "Ada")
	assert.NotEmpty(t, stored[3].ID)
	assert.Equal(t, run(t, ""), run(t, ""), "plain output is the same each time")
}

func TestAStoredMessageIsRefusedAsItIs(t *testing.T) {
	assert.Contains(t, run(t, "", "-naive").Stdout, "400 Bad Request")
}

func TestAFileBecomesOneArrayOfStoredMessages(t *testing.T) {
	assert.Len(t, storedIn(t, run(t, "", "testdata/langchain.json", "-json")), 5)
	assert.Equal(t, "[]\n", run(t, "[]", "-json", "-").Stdout)
	assert.Equal(t, `[{"id":"","type":"ai","content":"<b>","tool_calls":[{"id":"c","name":"f","args":{"n":9007199254740993}}]}]`+"\n",
		run(t, `{"role":"assistant","content":"<b>","tool_calls":[{"id":"c","function":{"name":"f","arguments":"{\"n\": 9007199254740993}"}}]}`, "-json", "-").Stdout)
}

func TestABadFileIsNamedWithThePlace(t *testing.T) {
	got := run(t, "", "-json", "testdata/narrator.jsonl")
	assert.Equal(t, 1, got.Code)
	assert.Contains(t, got.Stdout, `{"error":{"kind":"bad_history","message":"testdata/narrator.jsonl: line 2, column 10`)
	assert.Contains(t, run(t, "", "missing.json").Stderr, "missing.json")
	assert.Contains(t, run(t, "", "testdata").Stderr, "is a folder")
}

func TestControlCharactersDoNotReachTheTerminal(t *testing.T) {
	const nasty = `\u001b[2J\u009b\u202e\r`
	for _, file := range []string{
		`{"id":"` + nasty + `","role":"user","content":"` + nasty + `"}`,
		`{"role":"user","content":{"` + "\u009b\u202e" + `":1}}`,
	} {
		for _, args := range [][]string{{"-"}, {"-json", "-"}} {
			got := run(t, file, args...)
			assert.NotEmpty(t, got.Stdout+got.Stderr)
			assert.NotRegexp(t, "[\x1b\u009b\u202e\r]", got.Stdout+got.Stderr)
		}
	}
}

func TestLiveSendsAFileOnlyWhenAsked(t *testing.T) {
	server := mocktest.Server(t, mock.Options{Script: []mock.Reply{{Content: "Bye."}, {Status: http.StatusUnauthorized}}})
	live := func(args ...string) program.Result {
		env := map[string]string{"OPENAI_BASE_URL": server.URL, "OPENAI_API_KEY": "sk-test-0123456789", "OPENAI_MODEL": "small"}
		return lesson().Capture(t.Context(), program.Call{Args: append(args, "-live"), Env: env})
	}
	assert.Contains(t, live("testdata/langchain.json").Stderr, "add -reply")
	assert.Empty(t, server.Requests())

	stored := storedIn(t, live("-json", "-reply", "testdata/langchain.json"))
	assert.Equal(t, "Bye.", stored[5].Content.String())

	refused := live()
	assert.Equal(t, 1, refused.Code)
	assert.Contains(t, refused.Stderr, "Set OPENAI_API_KEY")
}

func TestSayAsksAQuestion(t *testing.T) {
	alone := storedIn(t, run(t, "", "-json", "-say", "My name is Bo."))
	require.Len(t, alone, 2)
	assert.Contains(t, alone[1].Content.String(), "Bo")

	after := storedIn(t, run(t, `[{"role":"user","content":"My name is Cy."}]`, "-json", "-", "-say", "What is my name?"))
	require.Len(t, after, 3)
	assert.Contains(t, after[2].Content.String(), "Cy")

	assert.Contains(t, run(t, "", "-say", " ").Stderr, "-say: message 1: content: is empty")
	assert.Contains(t, run(t, "", "-say", "\xff").Stderr, "not UTF-8")
	assert.Contains(t, run(t, "", "Hello there").Stderr, "put -say before it")
}
