package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// findMessages returns the JSON of each message, however the file lays them out.
func findMessages(text []byte) ([]value, error) {
	top, err := topLevel(text)
	if err != nil {
		return nil, err
	}
	if len(top) == 0 {
		return nil, faultAt(0, "the file is empty: it should hold messages as JSON")
	}
	for _, v := range top {
		var r reader
		list, isList := r.conversation(v)
		switch {
		case r.err != nil:
			return nil, r.err
		case isList && len(top) > 1:
			return nil, faultAt(top[1].offset, "the file is ambiguous: it holds a whole conversation and more beside it. Keep one conversation, or put one message on each line")
		case isList:
			return list, nil
		}
	}
	return top, nil
}

// conversation returns the messages in v, or false if v should be one itself.
func (r *reader) conversation(v value) ([]value, bool) {
	if v.is('[') {
		return r.list(v, "the file"), true
	}
	if !v.is('{') {
		return nil, false
	}
	o := r.object(v, "a message")
	messages := o.get("messages")
	switch {
	case !messages.present():
		return nil, false
	case o.get("content").present():
		r.fail(v, `this object is ambiguous: it has "content", like a message, and "messages", like a request`)
	case o.get("system").present():
		r.fail(o.get("system"), `"system" stands beside "messages" and would be lost: make it the first message, with the role "system"`)
	}
	return r.list(messages, `"messages"`), true
}

// topLevel splits text into JSON values, and so also checks its syntax.
func topLevel(text []byte) ([]value, error) {
	var values []value
	file := value{raw: text}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		start := int(decoder.InputOffset())
		v, err := file.next(decoder)
		switch {
		case err == nil:
			values = append(values, v)
			continue
		case errors.Is(err, io.EOF):
			return values, nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, faultAt(len(bytes.TrimRight(text, " \t\r\n")), "the file is cut off: it ends in the middle of its JSON")
		}
		// A decoder's offsets are not exact, so look at the broken value alone.
		syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text[start:], new(length)))
		if !ok {
			return nil, faultAt(start, "this is not JSON: %v", err)
		}
		offset := start + max(0, int(syntax.Offset)-1)
		if text[offset] == '\n' || text[offset] == '\r' {
			return nil, faultAt(offset, `the line is cut off in the middle of a value (a line break in text must be written \n)`)
		}
		return nil, faultAt(offset, "this is not JSON: %v", syntax)
	}
}
