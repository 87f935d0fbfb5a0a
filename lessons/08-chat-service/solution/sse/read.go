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
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"
)

// Event is what a client reads.
type Event struct{ Name, Data string }

// Read yields the events in r. An event that r ends in the middle of is
// io.ErrUnexpectedEOF. It takes lines of any length, as a bufio.Scanner would not.
func Read(r io.Reader) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		reader := bufio.NewReader(r)
		var name string
		var data []string
		for {
			text, err := reader.ReadString('\n')
			if errors.Is(err, io.EOF) {
				if text == "" && data == nil {
					return
				}
				err = io.ErrUnexpectedEOF
			}
			if err != nil {
				yield(Event{}, err)
				return
			}
			// A lone "\r" ends a line too.
			for line := range strings.SplitSeq(strings.TrimSuffix(text[:len(text)-1], "\r"), "\r") {
				field, value, _ := strings.Cut(line, ":")
				switch value = strings.TrimPrefix(value, " "); {
				case field == "event":
					name = value
				case field == "data":
					data = append(data, value)
				case line == "":
					if data != nil && !yield(Event{name, strings.Join(data, "\n")}, nil) {
						return
					}
					name, data = "", nil
				}
			}
		}
	}
}
