package proptest_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/agent-workbook/shared/exercise"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/proptest"
)

type spy struct {
	testing.TB
	out    strings.Builder
	failed bool
}

func (s *spy) Output() io.Writer { return &s.out }
func (s *spy) Fail()             { s.failed = true }
func (s *spy) FailNow()          { s.failed = true }

func failureOf(t *testing.T, property func(*rapid.T)) string {
	t.Chdir(t.TempDir())
	s := &spy{TB: t}
	proptest.Check(exercisetest.Begin(s), property)
	require.True(t, s.failed)
	files, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, files, "a failure leaves no file")
	return s.out.String()
}

func TestAFailureShowsTheSmallestInputOnce(t *testing.T) {
	assert.Equal(t, "It stops at ten.\n\n  n: 11\n\n  want   11\n  got    10\n", failureOf(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 1000).Draw(t, "n")
		require.Equal(t, n, min(n, 10), "It stops at ten.")
	}))
	assert.Equal(t, "too big\n\n  n: 11\n", failureOf(t, func(t *rapid.T) {
		if rapid.IntRange(0, 1000).Draw(t, "n") > 10 {
			t.Fatal("too big")
		}
	}))
	assert.Equal(t, "exercise 2.1 is not solved yet\n", failureOf(t, func(t *rapid.T) {
		require.NoError(t, exercise.Unsolved("2.1"))
	}))
	assert.Contains(t, failureOf(t, func(*rapid.T) { panic("boom") }), "boom")
}

func TestEveryRunTriesTheSameInputs(t *testing.T) {
	draw := func() (drawn []int) {
		proptest.Check(t, func(t *rapid.T) { drawn = append(drawn, rapid.Int().Draw(t, "n")) })
		return drawn
	}
	first := draw()
	assert.NotEmpty(t, first)
	assert.Equal(t, first, draw())
}
