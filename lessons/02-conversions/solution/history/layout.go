package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
)

// messagesIn yields the JSON of each message, however the file lays them out.
// It stops at the first fault, so a large wrong file costs little memory.
func (r *reader) messagesIn(text []byte) iter.Seq[value] {
	return func(yield func(value) bool) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		for count, whole := 0, false; r.err == nil; count++ {
			start := int(decoder.InputOffset())
			var size length
			err := decoder.Decode(&size)
			if errors.Is(err, io.EOF) && count > 0 {
				return
			} else if err != nil {
				r.err = syntaxFault(text, start, err)
				return
			}
			end := int(decoder.InputOffset())
			v := value{raw: text[end-int(size) : end], offset: end - int(size)}
			list := r.conversation(v)
			if count > 0 && (whole || list.present()) {
				r.fail(v, "the file is ambiguous: it holds a whole conversation and more beside it. Keep one conversation, or put one message on each line")
			}
			whole = list.present()
			if r.err == nil && !whole && !yield(v) {
				return
			}
			for item := range r.items(list, `"messages"`) {
				if !yield(item) {
					return
				}
			}
		}
	}
}

// length measures a JSON value without copying it.
type length int

func (n *length) UnmarshalJSON(data []byte) error {
	*n = length(len(data))
	return nil
}

// conversation returns the list of messages that v is or holds. It returns
// nothing if v should be one message.
func (r *reader) conversation(v value) value {
	if v.is('[') {
		return v
	}
	o := r.object(v, "a message")
	messages := o.get("messages")
	switch {
	case !messages.present():
	case o.get("content").present():
		r.fail(v, `this object is ambiguous: it has "content", like a message, and "messages", like a request`)
	case o.get("system").present():
		r.fail(o.get("system"), `"system" stands beside "messages" and would be lost: make it the first message, with the role "system"`)
	}
	return messages
}

// syntaxFault explains why no JSON value could be read from text[start:].
func syntaxFault(text []byte, start int, err error) *Error {
	if errors.Is(err, io.EOF) {
		return faultAt(0, "the file is empty: it should hold messages as JSON")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return faultAt(len(bytes.TrimRight(text, space)), "the file is cut off: it ends in the middle of its JSON")
	}
	// A decoder's offsets are not exact, so look at the broken value alone.
	offset := start
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text[start:], new(length))); ok {
		offset += max(0, int(syntax.Offset)-1)
	}
	rest, before := text[offset:], bytes.TrimRight(text[:offset], space)
	if len(rest) > 0 && (rest[0] == ']' || rest[0] == '}') && bytes.HasSuffix(before, []byte(",")) {
		return faultAt(len(before)-1, "JSON allows no comma after the last item: take it out")
	}
	for _, slip := range slips {
		for _, prefix := range slip.prefixes {
			if bytes.HasPrefix(rest, []byte(prefix)) {
				return faultAt(offset, "%s", slip.problem)
			}
		}
	}
	return faultAt(offset, "this is not JSON: %v", err)
}

const space = " \t\r\n"

// slips are the usual reasons why a file that looks like JSON is not.
var slips = []struct {
	prefixes []string
	problem  string
}{
	{[]string{"\n", "\r"}, `the line is cut off in the middle of a value (a line break in text must be written \n)`},
	{[]string{"```"}, "this is a Markdown code fence, not JSON: take the fence's lines out"},
	{[]string{"//", "/*", "#"}, "JSON has no comments: take this one out"},
	{[]string{"'", "None", "True", "False"}, "this looks like printed Python, not JSON: save it with json.dump"},
	{[]string{"“", "”"}, `JSON needs straight quotes ("), and an editor has curled this one`},
	{[]string{"NaN", "Infinity"}, "JSON has no NaN or Infinity: write a number, a string or null"},
	{[]string{"\ufeff"}, "a byte order mark stands inside the file, as when two files are joined: take it out"},
}
