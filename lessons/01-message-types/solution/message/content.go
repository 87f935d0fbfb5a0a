package message

import "strings"

// Content is what a message says: plain text, or a list of parts if it has
// images too. When Parts is not empty, Text is not used.
type Content struct {
	Text  string
	Parts []Part
}

// PartType says what a part of some content holds.
type PartType string

// The types of part.
const (
	PartText  PartType = "text"
	PartImage PartType = "image"
)

// Part is one piece of content: some text, or the URL of an image.
type Part struct {
	Type PartType `json:"type"`
	Text string   `json:"text,omitempty"`
	URL  string   `json:"url,omitempty"`
}

// Text returns content that is plain text.
func Text(text string) Content { return Content{Text: text} }

// String returns the text of c, with a line for each text part.
func (c Content) String() string {
	if len(c.Parts) == 0 {
		return c.Text
	}
	var lines []string
	for _, part := range c.Parts {
		if part.Type == PartText {
			lines = append(lines, part.Text)
		}
	}
	return strings.Join(lines, "\n")
}
