package book

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gotext "github.com/yuin/goldmark/text"
)

// searchIndexURL is a script and not JSON, since a page on disk may not fetch.
const searchIndexURL = "assets/search-index.js"

// A searchEntry is one section of a page. search.js has the same type.
type searchEntry struct {
	URL     string `json:"url"`
	Page    string `json:"page"`
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

func parse(source []byte) ast.Node {
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(gotext.NewReader(source))
}

func (b *Book) buildSearchIndex() ([]byte, error) {
	var entries []searchEntry
	for _, p := range b.pages {
		entries = append(entries, searchEntries(p)...)
	}
	data, err := json.Marshal(entries)
	return []byte(`dispatchEvent(new CustomEvent("search-index", {detail: ` + string(data) + "}));\n"), err
}

// searchEntries leaves out all that is folded, so that no result gives an answer away.
func searchEntries(p *page) []searchEntry {
	lines := slices.Clone(p.text.Lines)
	for _, fold := range p.text.Folds {
		clear(lines[fold.Line-1 : max(fold.End, fold.Line)])
	}
	name := p.Title
	if p.Lesson != nil {
		name = p.Number() + " " + p.Lesson.Title
	}
	source := []byte(strings.Join(lines, "\n"))
	entries := []searchEntry{{URL: p.URL, Page: p.Place(), Heading: p.Title}}
	seen := anchors{}
	for node := parse(source).FirstChild(); node != nil; node = node.NextSibling() {
		words := plainText(node, source)
		heading, isHeading := node.(*ast.Heading)
		switch last := &entries[len(entries)-1]; {
		case !isHeading:
			last.Text = strings.TrimSpace(last.Text + " " + words)
		case heading.Level > 1:
			entries = append(entries, searchEntry{URL: p.URL + "#" + seen.of(node, source), Page: name, Heading: words})
		}
	}
	return entries
}
