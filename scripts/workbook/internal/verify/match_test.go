package verify

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStrayLine(t *testing.T) {
	source := []string{"a", "\tb", "", "c", "a", "d"}
	for excerpt, want := range map[string]int{
		"  a|b||c": -1, "a|d": -1, "b|// ...|d": -1, "b|// ...|c": -1,
		"x": 0, "a|c": 1, "|d|a": 2, "c|// ...|b": 2,
	} {
		assert.Equal(t, want, strayLine(strings.Split(excerpt, "|"), source), excerpt)
	}
}

// With one letter to a line, a regular expression is a second opinion.
func FuzzExcerpt(f *testing.F) {
	f.Add([]byte{0, 3, 1}, []byte{0, 2, 1, 1})
	f.Add([]byte{3, 0, 0}, []byte{})
	f.Fuzz(func(t *testing.T, wanted, held []byte) {
		var excerpt, source []string
		for _, b := range wanted[:min(len(wanted), 50)] {
			excerpt = append(excerpt, []string{"a", "b", "c", "// ...", ""}[b%5])
		}
		for _, b := range held {
			source = append(source, []string{"a", "b", "c"}[b%3])
		}
		pattern := regexp.MustCompile(strings.ReplaceAll(strings.Join(excerpt, ""), "// ...", ".*"))
		stray := strayLine(excerpt, source)
		require.Equal(t, pattern.MatchString(strings.Join(source, "")), stray < 0)
		require.Less(t, stray, len(excerpt))
	})
}

func TestSplitWords(t *testing.T) {
	words, err := splitWords(`go  "Are you sure?" 'a "$b"' "" it\'s "c\"d\n" -x="y z"`)
	require.NoError(t, err)
	assert.Equal(t, []string{"go", "Are you sure?", `a "$b"`, "", "it's", `c"d\n`, "-x=y z"}, words)
	for _, command := range []string{"a | b", "a > b", `"$HOME"`, "sure?", `"open`, "a # note", `a \`} {
		_, err := splitWords(command)
		assert.Error(t, err, command)
	}
}
