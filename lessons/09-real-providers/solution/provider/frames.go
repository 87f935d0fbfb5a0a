package provider

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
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
		r := frameReader{in: bufio.NewReader(body)}
		if first, _ := r.in.Peek(1); string(first) == "\xef" {
			if mark, _ := r.in.Peek(3); string(mark) == "\ufeff" {
				_, _ = r.in.Discard(len(mark))
			}
		}
		for {
			f, err := r.next()
			if errors.Is(err, io.EOF) || !yield(f, err) || err != nil || f.plain {
				return
			}
			r.framed = true
		}
	}
}

type frameReader struct {
	in      *bufio.Reader
	afterCR bool   // so a line feed that comes next ends no line of its own
	event   string // the name of the event that is being read
	framed  bool   // a frame has been found
	stray   []byte // lines that are no part of any event, such as a proxy's page
}

func (r *frameReader) next() (frame, error) {
	var data []byte
	for {
		if first := r.peek(); len(data) == 0 && len(r.stray) == 0 && (first == '{' || first == '[') {
			var body json.RawMessage
			err := json.NewDecoder(r.in).Decode(&body)
			return frame{data: body, plain: true}, err
		}
		line, err := r.line()
		field, value, _ := bytes.Cut(line, []byte(":"))
		complete := len(line) == 0 && err == nil
		switch string(field) {
		case "event":
			r.event = string(bytes.TrimSpace(value))
		case "error": // some builds of llama.cpp
			return frame{data: bytes.TrimSpace(value), failed: true}, nil
		case "data":
			// Not every server ends an event with a blank line, so do not wait for one.
			first := len(data) == 0
			data = bytes.TrimSpace(append(append(data, '\n'), value...))
			complete = (first || err != nil) && (string(data) == doneMarker || json.Valid(data))
		case "", "id", "retry":
		default:
			if !r.framed && (err == nil || !slices.ContainsFunc(fieldNames, startsWith(line))) {
				r.stray = append(append(r.stray, line...), '\n')
			}
		}
		switch event := r.event; {
		case len(data) > 0 && event != "ping" && (complete || err != nil && json.Valid(data)):
			r.event, r.stray = "", nil
			return frame{data: data, failed: event == "error"}, nil
		case errors.Is(err, io.EOF) && len(r.stray) > 0:
			return frame{data: r.stray, plain: true, failed: true}, nil
		case err != nil:
			return frame{}, err
		case complete:
			data, r.event = nil, ""
		}
	}
}

var fieldNames = []string{"data", "event", "id", "retry"}

// startsWith tells a line that was cut short from one that is no field at all.
func startsWith(line []byte) func(string) bool {
	return func(name string) bool { return bytes.HasPrefix([]byte(name), line) }
}

// peek moves to the first byte of the next line that is not a space, and returns
// it, or 0 at the end.
func (r *frameReader) peek() byte {
	for {
		next, err := r.in.Peek(1)
		if err != nil {
			r.in = bufio.NewReader(failingReader{err}) // Peek reports an error only once
			return 0
		}
		skip := next[0] == ' ' || next[0] == '\t' || next[0] == '\n' && r.afterCR
		if r.afterCR = false; !skip {
			return next[0]
		}
		_, _ = r.in.Discard(1)
	}
}

// line reads up to CR, LF or the end. It looks at each byte once, however long
// the line is and however it arrives.
func (r *frameReader) line() ([]byte, error) {
	var line []byte
	for {
		if _, err := r.in.Peek(1); err != nil {
			r.in = bufio.NewReader(failingReader{err})
			return line, err
		}
		buffered, _ := r.in.Peek(r.in.Buffered())
		if end := bytes.IndexAny(buffered, "\r\n"); end >= 0 {
			line, r.afterCR = append(line, buffered[:end]...), buffered[end] == '\r'
			_, _ = r.in.Discard(end + 1)
			return line, nil
		}
		line = append(line, buffered...)
		_, _ = r.in.Discard(len(buffered))
	}
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
