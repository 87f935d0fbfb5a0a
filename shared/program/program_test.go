package program_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/exercise"
	"example.com/agent-workbook/shared/program"
)

// echo prints each turn both ways.
func echo(name string) program.Program {
	var shout bool
	return program.Program{
		Name: name, About: "Repeats you.", Demo: []string{"demo"},
		Flags: func(fs *flag.FlagSet) { fs.BoolVar(&shout, "shout", false, "repeat in capitals") },
		Run: func(_ context.Context, s *program.Session) error {
			for turn := range s.Turns() {
				if shout {
					turn = strings.ToUpper(turn)
				}
				s.Println(turn)
				s.Emit(turn)
			}
			return nil
		},
	}
}

func TestTurnsAndFlags(t *testing.T) {
	for want, call := range map[string]program.Call{
		"demo\n":                            {},
		"A\nB\n":                            {Args: []string{"a", "-shout", "b"}},
		"\"<a>\"\n":                         {Args: []string{"<a>", "-json"}},
		`"\\u003c"` + "\n":                  {Args: []string{`\u003c`, "-json"}},
		"a\n-json\n-5?\n":                   {Args: []string{"a", "--", "-json", "-5?"}},
		"a\nb\nc\n":                         {Args: []string{"-i", "a"}, Stdin: "\ufeffb\r\n\n  \nc"},
		"":                                  {Args: []string{"-db", "t.db", "-show"}},
		`\x1b[2J\u009b` + "\n":              {Args: []string{"\x1b[2J\u009b"}},
		`"\u001b\u009b\u007f\u202e"` + "\n": {Args: []string{"-json", "\x1b\u009b\x7f\u202e"}},
	} {
		assert.Equal(t, program.Result{Stdout: want}, echo("06-streaming-diffs").Capture(t.Context(), call))
	}
}

func TestAWrongCallExitsTwo(t *testing.T) {
	for want, args := range map[string][]string{
		"no flag -nope":           {"hi", "-nope"},
		"no flag -addr":           {"-addr", ":0"},
		"no flag -stream":         {"-stream=false"},
		"updates, values, tokens": {"-mode", "diffs"},
		"needs an argument":       {"hi", "-thread"},
		"256 bytes":               {"-thread", strings.Repeat("x", 257)},
		"-db is empty":            {"-db", ""},
		"need -db":                {"-resume"},
		"turn 2 is empty":         {"hi", " "},
		"not UTF-8":               {"\xff"},
	} {
		got := echo("06-streaming-diffs").Capture(t.Context(), program.Call{Args: args})
		assert.Equal(t, 2, got.Code, args)
		assert.Empty(t, got.Stdout, args)
		assert.Contains(t, got.Stderr, want)
	}
}

func TestHelpListsOnlyTheLessonsFlags(t *testing.T) {
	p := echo("05-checkpointing")
	p.Without = []string{"user"}
	got := p.Capture(t.Context(), program.Call{Args: []string{"-h"}})
	assert.Zero(t, got.Code)
	for _, want := range []string{"go run ./lessons/05-checkpointing [FLAGS] [TURN...]", "Repeats you.", "-db FILE", "-shout"} {
		assert.Contains(t, got.Stdout, want)
	}
	assert.NotContains(t, got.Stdout, "-mode")
	assert.NotContains(t, got.Stdout, "-user")
}

type quotaError struct{}

func (quotaError) Error() string     { return "no credit" }
func (quotaError) ErrorKind() string { return "quota" }

func TestAFailureExitsOneAndNamesItsKind(t *testing.T) {
	for kind, cause := range map[string]error{
		"quota": quotaError{}, "cancelled": context.Canceled, "unsolved": exercise.Unsolved("4.2"), "error": errors.New("boom"),
	} {
		p := program.Program{Name: "04-tool-messages", Run: func(_ context.Context, s *program.Session) error {
			s.Printf("half a line")
			s.Emit(1)
			return fmt.Errorf("turn 1: %w", cause)
		}}
		plain := p.Capture(t.Context(), program.Call{})
		assert.Equal(t, 1, plain.Code)
		assert.Equal(t, "half a line\n", plain.Stdout)
		assert.Contains(t, plain.Stderr, "error: turn 1: "+cause.Error())

		scripted := p.Capture(t.Context(), program.Call{Args: []string{"-json"}})
		assert.Equal(t, 1, scripted.Code)
		require.Len(t, scripted.Lines(), 2)
		var last struct {
			Error struct{ Kind, Message string }
		}
		require.NoError(t, json.Unmarshal([]byte(scripted.Lines()[1]), &last))
		assert.Equal(t, kind, last.Error.Kind)
		assert.Contains(t, last.Error.Message, cause.Error())
	}
}

func TestInputThatCannotBeReadIsAFailure(t *testing.T) {
	for want, stdin := range map[string]string{"8 MiB": strings.Repeat("x", 8<<20+1), "UTF-8": "caf\xe9\n"} {
		got := echo("04-tool-messages").Capture(t.Context(), program.Call{Args: []string{"-i"}, Stdin: stdin})
		assert.Equal(t, 1, got.Code)
		assert.Empty(t, got.Stdout)
		assert.Contains(t, got.Stderr, want)
	}
}

func TestCancellingEndsAWaitForInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, typist := io.Pipe()
	defer typist.Close()
	go func() {
		fmt.Fprint(typist, "no newline yet")
		cancel()
	}()
	process := program.Process{Args: []string{"-i"}, Stdin: stdin, Stdout: io.Discard, Stderr: io.Discard}
	assert.Equal(t, 1, echo("04-tool-messages").Execute(ctx, process))
}

func TestOutputThatCannotBeWrittenIsAFailure(t *testing.T) {
	reader, stdout := io.Pipe()
	require.NoError(t, reader.Close())
	var stderr strings.Builder
	assert.Equal(t, 1, echo("03-graph-loop").Execute(t.Context(), program.Process{Stdout: stdout, Stderr: &stderr}))
	assert.Contains(t, stderr.String(), "cannot print")
}

func TestListenSaysWhere(t *testing.T) {
	p := program.Program{Name: "08-chat-service", Takes: program.NoArguments, Run: func(_ context.Context, s *program.Session) error {
		listener, err := s.Listen()
		if err != nil {
			return err
		}
		return listener.Close()
	}}
	got := p.Capture(t.Context(), program.Call{Args: []string{"-addr", "127.0.0.1:0"}})
	assert.Regexp(t, `^listening on http://127\.0\.0\.1:[1-9]\d*\n$`, got.Stdout)
}
