package smalljson_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/smalljson"
)

type record struct {
	N   int
	Raw json.RawMessage
}

// Two values in a row, since the first must leave nothing behind for the second.
func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	samples := []string{
		`{"N":1,"Raw":[1]}`, `{"Raw":"other"}`, " {} \n", `null`, ``, ` `, `{`, `}`, `{"N":`, `2}`, `{}{"N":3}`, `{} x`, "{}\x00",
		`{"N":"x"}`, `7`, `nul`, `{}` + strings.Repeat(" ", 2000) + `{}`, `{"Raw":"` + strings.Repeat("a", 5000) + `"}`,
	}
	for _, first := range samples {
		f.Add(first, samples[1])
		f.Add(`{"N":`, first)
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		var want, got [2]record
		for i, data := range []string{first, second} {
			err := json.Unmarshal([]byte(data), &want[i])
			require.Equal(t, err, smalljson.Unmarshal([]byte(data), &got[i]), data)
			if err != nil {
				got[i] = want[i]
			}
		}
		require.Equal(t, want, got)
	})
}
