package patch

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	header = "Wrong.\n\n--- a/solution/p/f.go\n+++ b/solution/p/f.go\n"
	source = "one\n\ttwo\n\nthree\none\n"
)

func apply(text, to string) (string, error) {
	p, err := Parse([]byte(text))
	if err != nil {
		return "", err
	}
	result, err := p.Apply([]byte(to))
	return string(result), err
}

func TestApply(t *testing.T) {
	text := header + "@@ -9,9 +9,9 @@ ignored\n-\ttwo\n+\t2\n\n three\n@@\n three\n-one\n\n"
	for _, end := range []string{"\n", "\r\n"} {
		got, err := apply(strings.ReplaceAll(text, "\n", end), strings.ReplaceAll(source, "\n", end))
		require.NoError(t, err)
		assert.Equal(t, "one\n\t2\n\nthree\n", got)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "line 1: a patch needs the lines",
		header[8:] + "@@\n-three\n":          "line 1: start the patch",
		header + "-three\n":                  "line 5: a hunk starts",
		header + "@@\nthree\n":               "line 6: each line of a hunk",
		header + "@@\n three\n":              "line 3: the patch changes nothing",
		header + "@@\n+four\n":               "line 5: the hunk only adds",
		header + "@@\n-one\n":                "in 2 places",
		header + "@@\n-two\n":                `it has no line "two"`,
		header + "@@\n three\n-\ttwo\n":      "not together",
		header + "@@\n-three\n" + header[8:]: "line 7: a mistake changes one file",
	} {
		_, err := apply(text, source)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzApply(f *testing.F) {
	f.Add(header+"@@\n-three\n+3\n", source)
	f.Add(header+"@@\n\n-", "")
	f.Fuzz(func(t *testing.T, text, to string) {
		if _, err := apply(text, to); err != nil {
			var at *Error
			require.ErrorAs(t, err, &at)
			require.True(t, 1 <= at.Line && at.Line <= 1+strings.Count(text, "\n"), "line %d is not in the patch", at.Line)
		}
	})
}
