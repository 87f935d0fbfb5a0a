package plainjson_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/plainjson"
)

func Example() {
	escaped, _ := json.Marshal([]string{"a < b && c"})
	fmt.Println(string(escaped))
	fmt.Println(string(plainjson.Clean(escaped)))
	// Output:
	// ["a \u003c b \u0026\u0026 c"]
	// ["a < b && c"]
}

func FuzzCleanKeepsTheValueAndSurvivesSaving(f *testing.F) {
	for _, data := range []string{`"<>&"`, `"\\u003c"`, `"\\\u003c"`, `"\u003C \u0022"`, "{ \"a\u2028\": \"\\u2029\" }", `"\u003c`, ``} {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		clean := plainjson.Clean([]byte(data))
		var want, got any
		if json.Unmarshal([]byte(data), &want) != nil {
			return
		}
		require.NoError(t, json.Unmarshal(clean, &got))
		require.Equal(t, want, got)
		saved, err := plainjson.Marshal(clean)
		require.NoError(t, err)
		require.Equal(t, string(clean), string(saved))
	})
}
