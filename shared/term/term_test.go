package term_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/term"
)

func TestSafeShowsWhatATerminalWouldObey(t *testing.T) {
	for text, want := range map[string]string{
		"plain 東京 é\n\tnext": "plain 東京 é\n\tnext",
		"\x1b[2Jgone":        `\x1b[2Jgone`,
		"a\rb\x00\x7f":       `a\rb\x00\x7f`,
		"\u009b31m":          `\u009b31m`,
		"x\u202egnp.exe":     `x\u202egnp.exe`,
		"cut \xe6\x9d":       `cut \xe6\x9d`,
		"real \ufffd":        "real \ufffd",
	} {
		assert.Equal(t, want, term.Safe(text))
	}
	assert.Equal(t, `a\nb\tc`, term.Line("a\nb\tc"))
}

func TestWriterJoinsACharacterCutInTwo(t *testing.T) {
	const text = "東\x1b京\u202e!\xe6"
	var out strings.Builder
	w := term.NewWriter(&out)
	for _, b := range []byte(text) {
		n, err := w.Write([]byte{b})
		require.NoError(t, err)
		require.Equal(t, 1, n)
	}
	require.NoError(t, w.Flush())
	assert.Equal(t, term.Safe(text), out.String())
}

func TestLayoutCountsColumns(t *testing.T) {
	assert.Equal(t, 6, term.Width("東京 e\u0301"))
	assert.Equal(t, "東…", term.Clip("東京都", 4))
	assert.Equal(t, "東京都", term.Clip("東京都", 6))
	assert.Empty(t, term.Clip("abc", 0))
	assert.Equal(t, "one two\nthree\n\n東京都\n庁", term.Wrap("one two three\n\n東京都庁", 7))
	assert.Equal(t, "> a\n\n> b\n", term.Indent("a\n\nb\n", "> "))
	assert.Equal(t, "city  sky\n東京  a\\nb\nSF\n", term.Table([][]string{{"city", "sky"}, {"東京", "a\nb"}, {"SF", ""}}))
}

func TestAPipeGetsNoColour(t *testing.T) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	defer r.Close()
	defer w.Close()
	assert.Equal(t, "no", term.Colours(w).Red("no"))
	assert.Equal(t, 80, term.Columns(w))
	assert.Equal(t, "\x1b[31mno\x1b[0m", term.Palette(true).Red("no"))
}
