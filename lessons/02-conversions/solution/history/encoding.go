package history

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// toUTF8 decodes data and drops its byte order mark. With an error it returns
// the text up to the fault. Library decoders would put U+FFFD there and go on.
func toUTF8(data []byte) ([]byte, error) {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00"):
		return nil, faultAt(0, "this is UTF-32, or not text at all: save the file as UTF-8")
	case starts("\x1f\x8b"), starts("PK\x03\x04"):
		return nil, faultAt(0, "the file is compressed: unpack it first")
	case starts("SQLite format 3\x00"):
		return nil, faultAt(0, "this is a database, not JSON: lesson 05's program prints a thread with -show -json")
	case starts("\xff\xfe"):
		return fromUTF16(data[2:], binary.LittleEndian)
	case starts("\xfe\xff"):
		return fromUTF16(data[2:], binary.BigEndian)
	// JSON starts with an ASCII character, so its zero byte gives UTF-16 away.
	case len(data) > 1 && data[1] == 0:
		return fromUTF16(data, binary.LittleEndian)
	case len(data) > 1 && data[0] == 0:
		return fromUTF16(data, binary.BigEndian)
	}
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	if utf8.Valid(text) {
		return text, nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(text[i:])
		if !utf8.FullRune(text[i:]) {
			return text[:i], faultAt(i, "the file is cut off in the middle of a character")
		}
		if r == utf8.RuneError && size == 1 {
			return text[:i], faultAt(i, "the byte 0x%02x is not UTF-8: save the file as UTF-8", text[i])
		}
		i += size
	}
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	text := make([]byte, 0, len(data)/2)
	for len(data) > 0 {
		size := 2
		if len(data) >= 2 && utf16.IsSurrogate(rune(order.Uint16(data))) {
			size = 4
		}
		if len(data) < size {
			return text, faultAt(len(text), "the file is cut off in the middle of a character")
		}
		r := rune(order.Uint16(data))
		if size == 4 {
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); r == utf8.RuneError {
				return text, faultAt(len(text), "this character is not valid UTF-16: type it again, and save the file as UTF-8")
			}
		}
		text, data = utf8.AppendRune(text, r), data[size:]
	}
	return text, nil
}
