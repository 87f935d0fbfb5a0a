package history

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"
)

// A value is some valid JSON, and where in the file it starts. Decoding into
// structs would lose that place, and let the last of two equal keys win.
type value struct {
	raw    []byte
	offset int
}

func (v value) is(first byte) bool { return len(v.raw) > 0 && v.raw[0] == first }

// present is false for a key that is missing or null.
func (v value) present() bool { return len(v.raw) > 0 && !v.is('n') }

// length measures a JSON value without copying it.
type length int

func (n *length) UnmarshalJSON(data []byte) error {
	*n = length(len(data))
	return nil
}

// next returns the next value from decoder, which is reading v.
func (v value) next(decoder *json.Decoder) (value, error) {
	var n length
	if err := decoder.Decode(&n); err != nil {
		return value{}, err
	}
	end := int(decoder.InputOffset())
	start := end - int(n)
	return value{raw: v.raw[start:end], offset: v.offset + start}, nil
}

// An object holds the members of a JSON object by their folded keys.
type object map[string]value

// fold makes tool_call_id, toolCallId and ToolCallID one key.
func fold(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

// get returns the first of these keys that is present.
func (o object) get(keys ...string) value {
	for _, key := range keys {
		if v := o[fold(key)]; v.present() {
			return v
		}
	}
	return value{}
}

// A reader keeps the first fault that it meets and carries on with zero
// values, so that the code that uses it reads like a description of the format.
// Its methods take what is absent as empty, and their "what" names the value
// in an error.
type reader struct{ err *Error }

func (r *reader) fail(at value, format string, args ...any) {
	if r.err == nil {
		r.err = faultAt(at.offset, format, args...)
	}
}

// ok reports whether err is nil, and otherwise records it.
func (r *reader) ok(at value, err error) bool {
	if err != nil {
		r.fail(at, "%v", err)
	}
	return err == nil
}

// open returns a decoder that stands inside v, or nil.
func (r *reader) open(v value, bracket byte, what, shape string) *json.Decoder {
	if !v.present() || r.err != nil {
		return nil
	}
	if !v.is(bracket) {
		r.fail(v, "%s must be %s, not %.40s", what, shape, v.raw)
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(v.raw))
	if _, err := decoder.Token(); !r.ok(v, err) {
		return nil
	}
	return decoder
}

func (r *reader) items(v value, what string) iter.Seq[value] {
	return func(yield func(value) bool) {
		for decoder := r.open(v, '[', what, "a list"); decoder != nil && r.err == nil && decoder.More(); {
			if item, err := v.next(decoder); !r.ok(v, err) || !yield(item) {
				return
			}
		}
	}
}

func (r *reader) object(v value, what string) object {
	decoder := r.open(v, '{', what, "an object")
	if decoder == nil {
		return nil
	}
	o := object{}
	for decoder.More() {
		token, err := decoder.Token()
		if !r.ok(v, err) {
			return nil
		}
		member, err := v.next(decoder)
		if !r.ok(v, err) {
			return nil
		}
		key, _ := token.(string)
		if strings.HasPrefix(key, "_") {
			continue // a database's own, such as _id
		}
		earlier := o[fold(key)]
		if earlier.present() && member.present() && !bytes.Equal(earlier.raw, member.raw) {
			r.fail(member, "the key %.40q is ambiguous: it appears twice, with different values", key)
		}
		if !earlier.present() {
			o[fold(key)] = member
		}
	}
	return o
}

func (r *reader) text(v value, what string) string {
	var s string
	if v.present() && json.Unmarshal(v.raw, &s) != nil {
		r.fail(v, "%s must be a string, not %.40s", what, v.raw)
	}
	return s
}

// id also takes a number, as a database would write one, digit for digit.
func (r *reader) id(v value, what string) string {
	if v.present() && strings.Trim(string(v.raw), "0123456789") == "" {
		return string(v.raw)
	}
	return r.text(v, what)
}

func (r *reader) count(v value) int {
	var n int
	if v.present() && json.Unmarshal(v.raw, &n) != nil {
		r.fail(v, "a count of tokens must be a whole number, not %.40s", v.raw)
	}
	return n
}

// opaque returns a compact copy of v, which holds on to nothing of the file.
func (r *reader) opaque(v value) json.RawMessage {
	var compact bytes.Buffer
	if !v.present() || !r.ok(v, json.Compact(&compact, v.raw)) {
		return nil
	}
	return compact.Bytes()
}
