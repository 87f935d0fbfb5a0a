// Package smalljson is json.Unmarshal for code that reads many small values.
//
// Unmarshal sets up a parser for each call, which is a large part of the cost
// of a short record. A json.Decoder keeps its parser, so this package keeps
// decoders, and feeds them one value after another.
//
// Role: runtime.
package smalljson

import (
	"bytes"
	"encoding/json"
	"sync"
)

// maxSmall is the size above which the set-up is too small a part to matter. It
// also bounds the buffer that an idle decoder holds.
const maxSmall = 4096

type decoder struct {
	source bytes.Reader
	stream *json.Decoder
}

var idle = sync.Pool{New: func() any {
	d := new(decoder)
	d.stream = json.NewDecoder(&d.source)
	return d
}}

// Unmarshal accepts and refuses what json.Unmarshal does, with the same errors.
// After an error, into may be partly filled.
func Unmarshal(data []byte, into any) error {
	if len(data) <= maxSmall {
		d := idle.Get().(*decoder)
		d.source.Reset(data)
		end := d.stream.InputOffset() + int64(len(data))
		if d.stream.Decode(into) == nil && d.stream.InputOffset() == end {
			d.source.Reset(nil)
			idle.Put(d)
			return nil
		}
		// d is dropped, as what is left in it would pass for the next value.
	}
	return json.Unmarshal(data, into)
}
