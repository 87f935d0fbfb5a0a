// Package sse writes and reads server-sent events: one HTTP response that stays
// open, and carries named pieces of text.
//
//	event: token
//	data: {"node":"model","token":"Sunny"}
//
// An empty line ends each event.
//
// Role: runtime.
package sse

import (
	"io"
	"iter"
	"strings"

	"example.com/agent-workbook/shared/eventstream"
)

// Event is what a client reads.
type Event struct{ Name, Data string }

// Read yields the events in r. An event that r ends in the middle of is
// io.ErrUnexpectedEOF. It takes lines of any length, as a bufio.Scanner would not.
func Read(r io.Reader) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		var name string
		var data []string
		for field, err := range eventstream.Fields(r) {
			switch {
			case err != nil:
				yield(Event{}, err)
				return
			case field.Name == "event":
				name = field.Value
			case field.Name == "data":
				data = append(data, field.Value)
			case field.Line == "":
				if data != nil && !yield(Event{name, strings.Join(data, "\n")}, nil) {
					return
				}
				name, data = "", nil
			}
		}
		if data != nil {
			yield(Event{}, io.ErrUnexpectedEOF)
		}
	}
}
