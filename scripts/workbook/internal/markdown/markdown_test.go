package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var sample = strings.ReplaceAll(`# The 'Merge' rule, again

[a](one.md#top) and '[code](no.md)' and ![b](two.png "title") and <img src="three.png">

<!-- excerpt: a.go -->

''''markdown
## Not a heading
'''go
[c](no.md)
'''
''''

<details><summary>Hint 1</summary>

1. In a list:
   '''go
   x := "</details>"
   '''

</details>

[d]: https://example.com/x
`, "'", "`")

func TestParse(t *testing.T) {
	for name, text := range map[string]string{"LF": sample, "CRLF and BOM": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		t.Run(name, func(t *testing.T) {
			page := Parse([]byte(text))
			require.Len(t, page.Headings, 1)
			assert.Equal(t, "the-merge-rule-again", page.Headings[0].Anchor())

			var local []string
			for _, link := range page.Links {
				if file, _, ok := link.Local(); ok {
					local = append(local, file)
				}
			}
			assert.Equal(t, []string{"one.md", "two.png", "three.png"}, local)

			assert.Equal(t, []Block{
				{Line: 7, End: 12, Language: "markdown", Marker: "excerpt: a.go", Body: []string{"## Not a heading", "```go", "[c](no.md)", "```"}},
				{Line: 17, End: 19, Language: "go", Indent: "   ", Body: []string{`x := "</details>"`}},
			}, page.Blocks)
			assert.Equal(t, []Fold{{Line: 14, End: 21, Summary: "Hint 1", Body: "1. In a list:\n   ```go\n   x := \"</details>\"\n   ```"}}, page.Folds)
		})
	}
}

// Callers index Lines with what Parse returns, and rewrite links in place.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("<details><details></details>\n```")
	f.Fuzz(func(t *testing.T, text string) {
		page := Parse([]byte(text))
		for _, link := range page.Links {
			require.True(t, strings.HasPrefix(page.Lines[link.Line-1][link.Column:], link.Target))
		}
		for _, block := range page.Blocks {
			require.LessOrEqual(t, block.Line+len(block.Body), len(page.Lines))
			require.Contains(t, []int{0, block.Line + len(block.Body) + 1}, block.End)
		}
		for _, fold := range page.Folds {
			require.True(t, fold.End == 0 || fold.Line <= fold.End && fold.End <= len(page.Lines))
		}
	})
}
