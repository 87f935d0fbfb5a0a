package main_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/page"
)

func link(url, label string) string {
	return `<a href="` + url + `" target="_blank" rel="noopener noreferrer">` + label + "</a>"
}

var paragraphs = map[string]string{
	"**hot** and `<b>`":                      "<strong>hot</strong> and <code>&lt;b&gt;</code>",
	"<script>alert(1)</script>":              "&lt;script&gt;alert(1)&lt;/script&gt;",
	"a <img src=x onerror=alert(1)> b":       "a &lt;img src=x onerror=alert(1)&gt; b",
	"[a](https://example.com/?x=1&y=2)":      link("https://example.com/?x=1&amp;y=2", "a"),
	`[a](<https://example.com/"x> "title")`:  link("https://example.com/%22x", "a"),
	"see https://example.com/a":              "see " + link("https://example.com/a", "https://example.com/a"),
	"<ada@example.com>":                      link("mailto:ada@example.com", "ada@example.com"),
	"![sky](https://example.com/s.png)":      link("https://example.com/s.png", "sky"),
	"![](https://example.com/s.png)":         link("https://example.com/s.png", "https://example.com/s.png"),
	"[a](javascript:alert(1))":               "a",
	"[a](JaVa&#83;cript:alert(1))":           "a",
	"[a][r]\n\n[r]: vbscript:x":              "a",
	"<javascript:alert(1)>":                  "javascript:alert(1)",
	"![a](data:image/svg+xml;base64,AAAA)":   "a",
	"[a](/api/threads) [b](//example.com/x)": "a b",
}

func TestMarkdown(t *testing.T) {
	for text, want := range paragraphs {
		require.Equal(t, "<p>"+want+"</p>\n", page.Markdown(text), text)
	}
	long := strings.Repeat("[<", 20_000)
	require.Equal(t, `<p class="plain">`+strings.Repeat("[&lt;", 20_000)+"</p>\n", page.Markdown(long))
}

func FuzzMarkdownMakesOnlyHarmlessTags(f *testing.F) {
	for text := range paragraphs {
		f.Add(text)
	}
	f.Add("| a |\n| -: |\n| b |\n\n```go\" onload=\"x\ncode\n```\n\n3. ~~x~~\n> # y")
	harmless := regexp.MustCompile(`</?(p|br|hr|h[1-6]|em|strong|del|code|pre|blockquote|ul|ol|li|table|thead|tbody|tr|th|td|a)( (class|start|align)="[^"<>]*")?>|` +
		`<a href="(?i:https?|mailto):[^"<>]*" target="_blank" rel="noopener noreferrer">`)
	f.Fuzz(func(t *testing.T, text string) {
		require.NotContains(t, harmless.ReplaceAllString(page.Markdown(text), ""), "<")
	})
}
