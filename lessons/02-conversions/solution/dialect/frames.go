package dialect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"

	"example.com/agent-workbook/shared/eventstream"
)

// frame is one piece of a response: the data of an event, or a plain body.
type frame struct {
	data   []byte
	plain  bool // it stood alone, and not in an event
	failed bool // it is an error, whatever its shape
}

const doneMarker = "[DONE]"

// frames yields the pieces of a body, then the error that cut it short, if any.
// It goes by the bytes and not by Content-Type: servers answer a request for a
// stream with plain JSON, and the other way round.
func frames(body io.Reader) iter.Seq2[frame, error] {
	return func(yield func(frame, error) bool) {
		var f framer
		var broke error
		for field, err := range eventstream.Fields(body) {
			broke = err
			if next, ok := f.add(field, err != nil); ok && !yield(next, nil) {
				return
			}
		}
		last, err := f.rest()
		if _, garbled := errors.AsType[*json.SyntaxError](err); !garbled {
			err = cmp.Or(broke, err)
		}
		if last.data != nil {
			yield(last, nil)
		} else if err != nil {
			yield(frame{}, err)
		}
	}
}

// framer gathers lines into frames.
type framer struct {
	event  string // the name of the event that is being read
	data   []byte // its data so far
	json   []byte // a plain body, which takes all the lines that are left
	stray  []byte // lines before the first frame that are no field, such as a proxy's page
	framed bool
}

// add takes one line, which may be cut short, and returns the frame that it ends.
func (f *framer) add(field eventstream.Field, cut bool) (frame, bool) {
	line := strings.TrimSpace(field.Line)
	name, _, _ := strings.Cut(line, ":")
	opensJSON := strings.HasPrefix(line, "{") || strings.HasPrefix(line, "[")
	switch {
	case f.json != nil, opensJSON && len(f.data)+len(f.stray) == 0:
		f.json = append(append(f.json, '\n'), field.Line...)
	case line == "" && !cut:
		return f.flush()
	case name == "event":
		f.event = strings.TrimSpace(field.Value)
	case name == "error": // some builds of llama.cpp
		return frame{data: []byte(field.Value), failed: true}, true
	case name == "data":
		first := len(f.data) == 0
		f.data = bytes.TrimSpace(append(append(f.data, '\n'), field.Value...))
		if first && whole(f.data) { // not every server ends an event with a blank line
			return f.flush()
		}
	case f.framed, name == "", name == "id", name == "retry":
	case cut && startsAField(line):
	default:
		f.stray = append(append(f.stray, line...), '\n')
	}
	return frame{}, false
}

func (f *framer) flush() (frame, bool) {
	next := frame{data: f.data, failed: f.event == "error"}
	ok := len(f.data) > 0 && f.event != "ping"
	*f = framer{framed: f.framed || ok, stray: f.stray}
	if ok {
		f.stray = nil
	}
	return next, ok
}

// rest returns the frame that the end of the body completes, if there is one.
func (f *framer) rest() (frame, error) {
	switch {
	case f.json != nil:
		var body json.RawMessage
		err := json.NewDecoder(bytes.NewReader(f.json)).Decode(&body)
		return frame{data: body, plain: true}, err
	case whole(f.data) && f.event != "ping":
		return frame{data: f.data, failed: f.event == "error"}, nil
	}
	return frame{data: f.stray, plain: true, failed: true}, nil
}

func whole(data []byte) bool { return string(data) == doneMarker || json.Valid(data) }

func startsAField(line string) bool {
	return strings.HasPrefix("data", line) || strings.HasPrefix("event", line) || strings.HasPrefix("id", line) || strings.HasPrefix("retry", line)
}
