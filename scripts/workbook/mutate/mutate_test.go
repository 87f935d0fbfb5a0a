package main

import (
	"go/parser"
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sample = `package p

func f(xs []int, n int) (T, error) {
	if n < 0 {
		return T{}, fmt.Errorf("item %d: %w", n+1, ErrBad)
	}
	n++
	return T{Items: slices.Clone(xs), Done: true}, nil
}
`

func TestEachMutantIsOneChange(t *testing.T) {
	mutants, err := mutantsOf([]byte(sample))
	require.NoError(t, err)
	sources := map[string]string{}
	for _, m := range mutants {
		_, err := parser.ParseFile(token.NewFileSet(), "", m.source, 0)
		assert.NoError(t, err, m.change)
		sources[m.change] = string(m.source)
	}
	want := map[string]string{
		"never `n < 0`":                     "if (n < 0) && false {",
		"always `n < 0`":                    "if (n < 0) || true {",
		"<= in `n < 0`":                     "if n <= 0 {",
		"one more than `0`":                 "if n < 1 {",
		"no wrapping in `\"item %d: %w\"`":  `"item %d: %v"`,
		"without `n++`":                     "if false { n++ }",
		"without `Items: slices.Clone(xs)`": "T{Done: true}",
		"without `Done: true`":              "T{Items: slices.Clone(xs), }",
		"no call in `slices.Clone(xs)`":     "T{Items: xs, Done: true}",
		"false for `true`":                  "Done: false",
	}
	assert.Len(t, sources, len(want))
	for change, text := range want {
		assert.Contains(t, sources[change], text, change)
	}
}

func TestOnlyAnExcusedSurvivorIsLeftOut(t *testing.T) {
	mutants := []mutant{{change: "a"}, {change: "b"}, {change: "c"}, {change: "d", line: 7}}
	text, share := tally("3.1", "x/merge.go", mutants, []fate{caught, broken, survived, survived}, "3.1 c: only a size hint\n13.1 d: another exercise\n")
	assert.InDelta(t, 0.5, share, 0)
	assert.Equal(t, "3.1   caught 1 of 2 (50%), 1 harmless\n    merge.go:7  3.1 d\n", text)
}
