package draft

import (
	"encoding/json"
	"regexp"
)

// fieldText reads one string field of a JSON object that arrives in fragments.
// The json package cannot help: it wants a string's closing quote first.
type fieldText struct {
	field string

	depth    int
	inString bool
	escaped  bool
	isValue  bool   // a colon has come, and no comma since
	key      string // the latest at depth 1
	pending  []byte // of the open string, still escaped
	finished bool
}

// wholeCharacters matches the longest run of whole characters, and leaves behind an
// escape that is cut short or the first half of a surrogate pair.
var wholeCharacters = regexp.MustCompile(`^(?:[^\\]|\\[^u]|\\u[dD][89abAB]\w\w\\u\w{4}|\\u(?:[^dD]\w|[dD][^89abAB])\w\w)*`)

// add takes the next fragment, and returns the text that it adds to the field.
func (f *fieldText) add(fragment string) string {
	for i := 0; i < len(fragment) && !f.finished; i++ {
		switch c := fragment[i]; {
		case f.inString && (f.escaped || c != '"'):
			f.pending, f.escaped = append(f.pending, c), !f.escaped && c == '\\'
		case f.inString && f.wanted():
			f.finished = true
			return unescape(f.pending)
		case f.inString:
			if f.depth == 1 && !f.isValue {
				f.key = unescape(f.pending)
			}
			f.inString, f.pending = false, nil
		case c == '"':
			f.inString = true
		case c == '{' || c == '[':
			f.depth++
		case c == '}' || c == ']':
			f.depth--
		case c == ':' || c == ',':
			f.isValue = c == ':'
		}
	}
	if f.finished || !f.inString || !f.wanted() {
		return ""
	}
	whole := wholeCharacters.Find(f.pending)
	f.pending = f.pending[len(whole):]
	return unescape(whole)
}

func (f *fieldText) wanted() bool { return f.depth == 1 && f.isValue && f.key == f.field }

func unescape(escaped []byte) string {
	var text string
	_ = json.Unmarshal([]byte(`"`+string(escaped)+`"`), &text) // a broken answer has no draft
	return text
}
