package dialect

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// gate tells a <think> block from the text while both still arrive. Either tag
// can be split between chunks, so it holds content back until it knows.
type gate struct {
	phase int
	at    int // the content before this has been dealt with
}

const (
	undecided = iota
	thinking
	afterThinking
	speaking
)

// pass takes all the content so far, and returns what is new in it.
func (g *gate) pass(content string) (thought, text string) {
	const opening, closing = "<think>", "</think>"
	for {
		rest := content[g.at:]
		trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
		switch g.phase {
		case undecided:
			g.at = len(content) - len(trimmed)
			switch {
			case strings.HasPrefix(trimmed, opening):
				g.phase, g.at = thinking, g.at+len(opening)
			case strings.HasPrefix(opening, trimmed):
				return "", ""
			default:
				g.phase, g.at = speaking, 0
			}
		case thinking:
			end := strings.Index(rest, closing)
			if end < 0 {
				sure := max(len(rest)-len(closing), 0)
				for sure > 0 && !utf8.RuneStart(rest[sure]) {
					sure--
				}
				g.at += sure
				return rest[:sure], ""
			}
			thought = rest[:end]
			g.phase, g.at = afterThinking, g.at+end+len(closing)
		case afterThinking:
			g.at = len(content) - len(trimmed)
			if trimmed == "" {
				return thought, ""
			}
			g.phase = speaking
		default:
			g.at = len(content)
			return thought, rest
		}
	}
}

// held returns what the gate is holding back of the whole content.
func (g *gate) held(content string) (thought, text string) {
	switch g.phase {
	case undecided:
		return "", content
	case thinking:
		return content[g.at:], ""
	}
	return "", ""
}
