package history

import (
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// toUTF8 decodes data and drops its byte order mark. With an error it returns
// the text up to the fault.
func toUTF8(data []byte) ([]byte, error) {
	// JSON starts with an ASCII character, so without a mark a zero byte means UTF-16.
	unmarked := encoding.Nop
	if len(data) > 1 && data[1] == 0 {
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	} else if len(data) > 1 && data[0] == 0 {
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(unmarked.NewDecoder()), encoding.UTF8Validator), data)
	if err != nil {
		return text, faultAt(len(text), "this character is cut off, or is not UTF-8: save the file as UTF-8 text")
	}
	return text, nil
}
