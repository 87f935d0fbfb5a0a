package exercisetest_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/exercise"
	"example.com/agent-workbook/shared/exercisetest"
)

// A spy is a test whose failure we want to read.
type spy struct {
	testing.TB
	out    strings.Builder
	failed bool
}

func (s *spy) Name() string      { return "TestExercise1_Example" }
func (s *spy) Output() io.Writer { return &s.out }
func (s *spy) Fail()             { s.failed = true }
func (s *spy) FailNow()          { s.failed = true }

func enter(t *testing.T, folder string) (root string) {
	root = t.TempDir()
	dir := filepath.Join(root, folder)
	require.NoError(t, os.MkdirAll(dir, 0o755))
	t.Chdir(dir)
	return root
}

func failureOf(t *testing.T, test func(x *exercisetest.T)) string {
	enter(t, "lessons/03-graph-loop/chat")
	s := &spy{TB: t}
	test(exercisetest.Begin(s))
	require.True(t, s.failed)
	return s.out.String()
}

func TestAFailureTellsTheWholeStory(t *testing.T) {
	got := failureOf(t, func(x *exercisetest.T) {
		x.Given("history  %s\nupdate   %s\n", "m1 m2", "m2")
		x.Why("A resent message would double.")
		assert.Equal(x, "m1 hi\nm2 new\n", "m1 hi\nm2 old\nm2 new\n", "Merge kept both versions of %s.", "m2")
		assert.True(x, false, "And it changed \x1b[2Jits input.")
	})
	assert.Equal(t, `Merge kept both versions of m2.

  history  m1 m2
  update   m2

  want   m1 hi
       > m2 new
  got    m1 hi
       > m2 old
         m2 new

A resent message would double.
For a nudge: ./workbook hint 3.1

And it changed \x1b[2Jits input.
`, got)
}

func TestEachAssertionBecomesWantAndGot(t *testing.T) {
	type call struct {
		ID, Name string
		Args     json.RawMessage
		Tags     []string
	}
	offline := errors.New("station offline")
	long := strings.Repeat("x", 300)
	for want, check := range map[string]func(x *exercisetest.T){
		"want   2\ngot    3":                                  func(x *exercisetest.T) { assert.Equal(x, 2, 3, "No.") },
		"want   \"a\"\ngot    \"\"":                           func(x *exercisetest.T) { assert.Equal(x, "a", "", "No.") },
		"want   \"a\\n\"\ngot    \"a\"":                       func(x *exercisetest.T) { assert.Equal(x, "a\n", "a", "No.") },
		"want   [\"a\"]\ngot    []":                           func(x *exercisetest.T) { assert.Equal(x, []string{"a"}, []string(nil), "No.") },
		"want   []int{}\ngot    []int(nil)":                   func(x *exercisetest.T) { assert.Equal(x, []int{}, []int(nil), "No.") },
		"want   a\n     > b\ngot    a\n     > (nothing more)": func(x *exercisetest.T) { assert.Equal(x, "a\nb", "a", "No.") },
		"want   call{ID: \"c1\", Args: `{\"n\":1}`}\ngot    call{Name: \"w\"}": func(x *exercisetest.T) {
			assert.Equal(x, call{ID: "c1", Args: json.RawMessage(`{"n":1}`)}, call{Name: "w"}, "No.")
		},
		"want   …" + long[:30] + "a\ngot    …" + long[:30] + "b":                   func(x *exercisetest.T) { assert.Equal(x, long+"a", long+"b", "No.") },
		"want   no error\ngot    the error: station offline":                       func(x *exercisetest.T) { assert.NoError(x, offline, "No.") },
		"want   an error\ngot    no error":                                         func(x *exercisetest.T) { assert.Error(x, nil, "No.") },
		"want   an error that wraps \"EOF\"\ngot    no error":                      func(x *exercisetest.T) { assert.ErrorIs(x, nil, io.EOF, "No.") },
		"want   an error that wraps \"EOF\"\ngot    the error \"station offline\"": func(x *exercisetest.T) { assert.ErrorIs(x, offline, io.EOF, "No.") },
		"want   an error that mentions \"SF\"\ngot    the error \"station offline\"": func(x *exercisetest.T) {
			assert.ErrorContains(x, offline, "SF", "No.")
		},
		"want   something that holds \"c\"\ngot    a\n       b": func(x *exercisetest.T) { assert.Contains(x, "a\nb", "c", "No.") },
		"want   a length of 1\ngot    a length of 2: [4 5]":     func(x *exercisetest.T) { assert.Len(x, []int{4, 5}, 1, "No.") },
		"want   an answer\ngot    silence":                      func(x *exercisetest.T) { x.Mismatch("an answer", "silence", "No.") },
		"want   call{ID: \"c1\"}\ngot    Flag{Name: \"n\"}":     func(x *exercisetest.T) { assert.Equal(x, call{ID: "c1"}, flag.Flag{Name: "n"}, "No.") },
		"want   nothing\ngot    [4]":                            func(x *exercisetest.T) { assert.Empty(x, []int{4}, "No.") },
		"want   no panic\ngot    a panic: boom":                 func(x *exercisetest.T) { assert.NotPanics(x, func() { panic("boom") }, "No.") },
	} {
		indented := "  " + strings.ReplaceAll(want, "\n", "\n  ")
		assert.Equal(t, "No.\n\n"+indented+"\n\nFor a nudge: ./workbook hint 3.1\n", failureOf(t, check))
	}
}

func TestALongValueIsShownAroundItsFirstDifference(t *testing.T) {
	same := strings.Repeat("same\n", 100)
	got := failureOf(t, func(x *exercisetest.T) { assert.Equal(x, same+"one\n"+same, same+"two\n"+same) })
	assert.Contains(t, got, "> one\n")
	assert.Contains(t, got, "> two\n")
	assert.Less(t, strings.Count(got, "\n"), 60)
}

func TestAnUnsolvedExerciseTakesOneLine(t *testing.T) {
	assert.Equal(t, "exercise 3.1 is not solved yet\n", failureOf(t, func(x *exercisetest.T) {
		x.Given("evidence")
		assert.NoError(x, fmt.Errorf("node model: %w", exercise.Unsolved("3.1")), "It failed.")
		assert.Equal(x, 1, 0, "So the result is wrong too.")
	}))
	assert.Equal(t, "exercise 2.4 is not solved yet, and 3.1 builds on it\n", failureOf(t, func(x *exercisetest.T) {
		x.Solved(io.EOF)
		x.Solved(exercise.Unsolved("2.4"))
	}))
}

func TestTheReferenceDoesNotPassForTheLearnersCode(t *testing.T) {
	const reference = "lessons/03-graph-loop/solution/chat"
	for name, c := range map[string]struct {
		folder, run, variable string
		copyExists, stopped   bool
	}{
		"picked by exercise": {reference, "Exercise1", "", true, true},
		"from an editor":     {reference, "^TestExercise1_Example$", "", true, true},
		"all tests":          {reference, "", "", true, false},
		"no copy":            {reference, "Exercise1", "", false, false},
		"on purpose":         {reference, "Exercise1", "1", true, false},
		"in the copy":        {"work/lessons/03-graph-loop/chat", "Exercise1", "", true, false},
	} {
		t.Run(name, func(t *testing.T) {
			root := enter(t, c.folder)
			if c.copyExists {
				require.NoError(t, os.MkdirAll(filepath.Join(root, "work", ".workbook"), 0o755))
			}
			t.Setenv("WORKBOOK_REFERENCE", c.variable)
			before := flag.Lookup("test.run").Value.String()
			require.NoError(t, flag.Set("test.run", c.run))
			defer func() { require.NoError(t, flag.Set("test.run", before)) }()

			s := &spy{TB: t}
			exercisetest.Begin(s)
			assert.Equal(t, c.stopped, s.failed)
			assert.Equal(t, c.stopped, strings.Contains(s.out.String(), "cd work"))
		})
	}
}

func TestInputsVaryByTestButNotByRun(t *testing.T) {
	x := exercisetest.Begin(t)
	first := x.Cities(45)
	assert.Equal(t, first, exercisetest.Begin(t).Cities(45))
	seen := map[string]bool{}
	for _, city := range first {
		seen[city] = true
	}
	assert.Len(t, seen, 45)
	x.Run("another", func(x *exercisetest.T) { assert.NotEqual(x, first, x.Cities(45)) })
}

func TestBubbleHasAFakeClock(t *testing.T) {
	var waited time.Duration
	exercisetest.Begin(t).Bubble(func(*exercisetest.T) {
		start := time.Now()
		<-time.After(time.Hour)
		waited = time.Since(start)
	})
	assert.Equal(t, time.Hour, waited)
}
