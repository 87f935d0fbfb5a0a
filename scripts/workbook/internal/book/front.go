package book

import (
	"regexp"
	"strings"
)

// A front is the content of the front page.
type front struct {
	First     *page
	Summaries map[*page]string
}

var firstSentence = regexp.MustCompile(`^.{40,}?[.?!]["”]?(\s|$)`)

func (b *Book) frontPage() ([]byte, error) {
	content := front{Summaries: map[*page]string{}}
	for _, p := range b.pages {
		if content.First == nil {
			content.First = p
		}
		for i, heading := range p.text.Headings {
			if heading.Text == "What you will build" {
				content.Summaries[p] = summary(sectionText(p.text, i))
			}
		}
	}
	return b.layOut(view{URL: frontURL, Kind: "front", Content: content})
}

// summary returns the opening of some Markdown: a sentence, or two short ones.
func summary(text string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(text), "\n\n")
	words := plainText(parse([]byte(paragraph)), []byte(paragraph))
	if sentence := firstSentence.FindString(words); sentence != "" {
		return strings.TrimSpace(sentence)
	}
	return words
}
