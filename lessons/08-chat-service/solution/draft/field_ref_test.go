package draft

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFieldTextIsTheSameHoweverItIsCut(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"say":"Sunny","other":"no"}`:                              "Sunny",
		`{ "a": "say", "b": {"say": "no"}, "say" : "yes" }`:         "yes",
		`{"a":["say",{"b":"}"}],"say":"yes"}`:                       "yes",
		`{"say":"\"天\"\n\\u \u00e9\ud83c\udf1e\ud55c\\","say":"x"}`: "\"天\"\n\\u é\U0001F31E한\\",
		`{"say":"cut sho`:         "cut sho",
		`{"say":["no"],"a":"no"}`: "",
		`{"say":null,"a":"no"}`:   "",
	} {
		letters := []rune(arguments)
		for size := 1; size <= len(letters); size++ {
			f, got := fieldText{field: "say"}, new(strings.Builder)
			for at := 0; at < len(letters); at += size {
				got.WriteString(f.add(string(letters[at:min(at+size, len(letters))])))
			}
			require.Equal(t, want, got.String(), "%s in pieces of %d", arguments, size)
		}
	}
}
