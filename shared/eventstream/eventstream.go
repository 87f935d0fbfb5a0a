// Package eventstream cuts a body of server-sent events into its lines. Lesson
// 08's package sse makes events of them by the standard's rules, and lesson 09's
// package provider by the looser rules that real servers keep.
//
// Role: runtime.
package eventstream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
)

// Field is one line, such as "data: hello". An empty line is the zero Field, and
// a comment has a Line but no Name.
type Field struct{ Name, Value, Line string }

// Fields yields each line of r as soon as it ends, in "\n", "\r\n" or "\r". A line
// may have any length. If r fails, or ends inside a line, the last yield holds
// what there is of that line, with r's error or io.ErrUnexpectedEOF.
func Fields(r io.Reader) iter.Seq2[Field, error] {
	return func(yield func(Field, error) bool) {
		buffered := bufio.NewReader(r)
		mark, afterCR := "\uFEFF", false
		for {
			line, end, err := readLine(buffered)
			line, mark = strings.TrimPrefix(line, mark), ""
			restOfCRLF := afterCR && end == '\n' && line == ""
			afterCR = end == '\r'
			if restOfCRLF {
				continue
			}
			if errors.Is(err, io.EOF) {
				if line == "" {
					return
				}
				err = io.ErrUnexpectedEOF
			}
			name, value, _ := strings.Cut(line, ":")
			if !yield(Field{Name: name, Value: strings.TrimPrefix(value, " "), Line: line}, err) || err != nil {
				return
			}
		}
	}
}

// readLine returns the text up to the next "\r" or "\n", and which of them it is.
func readLine(r *bufio.Reader) (line string, end byte, err error) {
	var text strings.Builder
	for {
		if _, err := r.Peek(1); err != nil {
			return text.String(), 0, err
		}
		buffered, _ := r.Peek(r.Buffered())
		if i := bytes.IndexAny(buffered, "\r\n"); i >= 0 {
			text.Write(buffered[:i])
			_, _ = r.Discard(i + 1)
			return text.String(), buffered[i], nil
		}
		text.Write(buffered)
		_, _ = r.Discard(len(buffered))
	}
}
