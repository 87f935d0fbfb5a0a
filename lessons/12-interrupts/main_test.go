package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/program"
)

const (
	twoAlerts = "Send a storm alert for Oslo and Bergen"
	oslo      = "2.0/approve"
	bergen    = "2.1/approve"
)

// TestMain lets a test start this binary as the program.
func TestMain(m *testing.M) {
	if os.Getenv("LESSON_12_AS_PROGRAM") != "" {
		main()
	}
	os.Exit(m.Run())
}

func call(t *testing.T, stdin string, args ...string) program.Result {
	return lesson().Capture(t.Context(), program.Call{Args: args, Stdin: stdin})
}

// outcome reads -json output: the alerts that were sent, and the last questions.
func outcome(t *testing.T, stdout string) (sent, waiting []string) {
	for line := range strings.Lines(stdout) {
		var value struct {
			Sent      *alert.Alert
			Questions []interrupt.Question
		}
		require.NoError(t, json.Unmarshal([]byte(line), &value), line)
		if value.Sent != nil {
			sent = append(sent, value.Sent.City)
		}
		if value.Questions != nil {
			waiting = nil
		}
		for _, question := range value.Questions {
			waiting = append(waiting, question.ID)
		}
	}
	return sent, waiting
}

func pausedDB(t *testing.T) string {
	db := filepath.Join(t.TempDir(), "threads.db")
	require.Zero(t, call(t, "", "-db", db, twoAlerts).Code)
	return db
}

func TestTheDemonstrationApprovesEditsAndRejects(t *testing.T) {
	got := call(t, "")
	require.Zero(t, got.Code, got.Stderr)
	assert.Contains(t, got.Stdout, "SENT   to Bergen: Gales tonight.")
	assert.Equal(t, got, call(t, ""), "the same each time")
	for _, flag := range []string{"-mode=updates", "-mode=values", "-mode=tokens", "-stream=false"} {
		sent, _ := outcome(t, call(t, "", "-json", flag).Stdout)
		assert.Equal(t, []string{"Bergen", "Oslo"}, sent, flag)
	}
}

func TestUnguardedSendsWithoutAsking(t *testing.T) {
	sent, waiting := outcome(t, call(t, "", "-json", "-unguarded", twoAlerts).Stdout)
	assert.Equal(t, []string{"Bergen", "Oslo"}, sent)
	assert.Empty(t, waiting)
}

func TestOtherProcessesAnswerInTheOtherOrder(t *testing.T) {
	db := filepath.Join(t.TempDir(), "threads.db")
	for _, c := range []struct{ args, sent, waiting []string }{
		{[]string{twoAlerts}, nil, []string{oslo, bergen}},
		{[]string{"-approve", bergen}, []string{"Bergen"}, []string{oslo}},
		{[]string{"-show"}, nil, []string{oslo}},
		{[]string{"-resume"}, nil, []string{oslo}},
		{[]string{"-reject", oslo}, nil, nil},
	} {
		process := exec.CommandContext(t.Context(), os.Args[0], append(c.args, "-json", "-db", db, "-thread", "storm")...)
		process.Env = append(os.Environ(), "LESSON_12_AS_PROGRAM=1", "GORACE=atexit_sleep_ms=0")
		stdout, err := process.Output()
		require.NoError(t, err, "%v: %s", c.args, stdout)
		sent, waiting := outcome(t, string(stdout))
		assert.Equal(t, c.sent, sent, c.args)
		assert.Equal(t, c.waiting, waiting, c.args)
	}
	assert.Regexp(t, `call_1 \(failed\).*rejected.*\n.*call_2 The alert went out to Bergen`, call(t, "", "-db", db, "-thread", "storm", "-show").Stdout)
}

func TestTypedDecisions(t *testing.T) {
	for typed, want := range map[string][]string{
		"a\nr\nNo storm there.\n":         {"Oslo"},
		"a storm?\n\nREJECT\n\napprove\n": {"Bergen"},
		"e\nLima\n\nl\n":                  {"Lima"},
		"e\n\n\n":                         {"Oslo"},
		"e\nLima\n":                       nil,
		"l\nl\nWeather in Perth?\n":       nil,
		"":                                nil,
	} {
		got := call(t, typed, "-json", "-i", twoAlerts)
		require.Zero(t, got.Code, got.Stdout)
		sent, _ := outcome(t, got.Stdout)
		assert.Equal(t, want, sent, typed)
	}
	assert.Contains(t, call(t, "r\nCalm.\nl\n", "-i", twoAlerts).Stdout, "Calm.")
}

func TestWithoutATerminalNothingIsRead(t *testing.T) {
	got := call(t, "a\na\n", twoAlerts)
	require.Zero(t, got.Code)
	assert.NotContains(t, got.Stdout, "SENT")
	assert.Contains(t, got.Stdout, "keep it with -db")
}

func TestABadAnswerLeavesTheThreadAsItWas(t *testing.T) {
	db := pausedDB(t)
	before := call(t, "", "-db", db, "-show")
	for answer, kind := range map[string]string{
		`9.9/approve={"approve":true}`:      "unknown_question",
		oslo + "=null":                      "bad_answer",
		oslo + "=true":                      "bad_answer",
		oslo + "=":                          "bad_answer",
		oslo + "={}":                        "bad_answer",
		oslo + `={"approve":"yes"}`:         "bad_answer",
		oslo + `={"approve":true,"arg":{}}`: "bad_answer",
	} {
		got := call(t, "", "-json", "-db", db, "-approve", bergen, "-answer", answer)
		assert.Equal(t, 1, got.Code, answer)
		assert.Contains(t, got.Stdout, fmt.Sprintf(`"kind":%q`, kind), answer)
		require.Equal(t, before, call(t, "", "-db", db, "-show"), answer)
	}
}

func TestANewTurnDropsTheQuestions(t *testing.T) {
	db := pausedDB(t)
	got := call(t, "", "-db", db, "Weather in Lima?")
	assert.Contains(t, got.Stdout, "sunny in Lima")
	assert.NotRegexp(t, "SENT|Paused", got.Stdout)
	assert.Equal(t, 1, call(t, "", "-db", db, "-approve", oslo).Code)
}

func TestWrongCallsAreRefused(t *testing.T) {
	db := filepath.Join(t.TempDir(), "threads.db")
	for _, args := range [][]string{
		{"-approve", oslo},
		{"-db", db, "-answer", oslo},
		{"-db", db, "-approve", oslo, "-reject", oslo},
		{"-db", db, "-unguarded", "-resume"},
		{"-db", db, "-approve", oslo, "-reason", "Calm."},
		{"-db", db, "-log", "-json"},
	} {
		assert.Equal(t, 2, call(t, "", args...).Code, args)
	}
}

func TestAnAnswerInTheWrongPlaceNamesThatPlace(t *testing.T) {
	db := pausedDB(t)
	assert.Contains(t, call(t, "", "-db", db, "-thread", "strom", "-approve", oslo).Stderr, `thread "strom"`)
	assert.Contains(t, call(t, "", "-db", db+"x", "-approve", oslo).Stderr, "does not exist")
	assert.NoFileExists(t, db+"x")
}

func TestANewTurnSaysWhatItDrops(t *testing.T) {
	got := call(t, "Hello!\nHello!\n", "-db", pausedDB(t), "-i")
	require.Zero(t, got.Code, got.Stderr)
	assert.Regexp(t, `(?s)^asks +2.0/approve.*-resume.*drops +2.0/approve.*drops +2.1/approve`, got.Stdout)
	assert.Equal(t, 2, strings.Count(got.Stdout, "drops "))
}

func TestAReasonNeedsNoJSON(t *testing.T) {
	got := call(t, "", "-db", pausedDB(t), "-reason", `It is "calm".`, "-reject", oslo, "-approve", bergen)
	require.Zero(t, got.Code, got.Stderr)
	assert.Regexp(t, `call_1 \(failed\).*It is "calm"\.`, got.Stdout)
	assert.Contains(t, got.Stdout, "SENT   to Bergen")
}

func TestLogShowsTheTaskNotesAndRunsNothing(t *testing.T) {
	db := pausedDB(t)
	got := call(t, "", "-db", db, "-log")
	assert.Regexp(t, `(?s)^ 1  checkpoint.*task note.*question`, got.Stdout)
	assert.Equal(t, got, call(t, "", "-db", db, "-log"))
}
