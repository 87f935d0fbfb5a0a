// Package history reads a conversation from a file, as people really save one.
// It is given code, and runs none of the exercises.
//
// A message may be a page message, a stored message, an OpenAI message, or
// either of LangChain's dumps: {"type", "data"} or {"lc", "id", "kwargs"}. The
// messages may stand in an array, one after another as in JSON Lines, or under
// the key "messages" of a request. The text may be UTF-8 or UTF-16.
//
// Content may also stand under LangChain's "content_blocks", or be a refusal.
// Parts of reasoning go to the message's Reasoning, without their signatures,
// and a part that repeats one of the message's calls is left out.
//
// The reader is generous about spelling and strict about meaning. Where it
// would have to guess, or to drop something that was said, it returns an
// [*Error] instead.
//
// Role: runtime.
package history

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/errkind"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 64 << 20

// ErrTooLarge means that a file is longer than MaxBytes.
var ErrTooLarge = errkind.New(errkind.TooLarge, fmt.Sprintf("the file is over the limit of %d MiB: split it, or take out embedded images", MaxBytes>>20))

// Error says where a file cannot be read, and why.
type Error struct {
	Line, Column int // from 1; the column counts characters
	Message      int // which message, from 1; 0 if the fault is not in one
	Problem      string

	offset int // in the UTF-8 text
}

func (e *Error) Error() string {
	place := fmt.Sprintf("line %d, column %d", e.Line, e.Column)
	if e.Message > 0 {
		place += fmt.Sprintf(", message %d", e.Message)
	}
	return place + ": " + e.Problem
}

// ErrorKind names the failure for programs.
func (e *Error) ErrorKind() string { return errkind.BadHistory }

// ReadFile is Read for the file at path. Its errors name the file.
func ReadFile(path string) ([]message.SerializedMessage, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder: name one file in it", path)
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	messages, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return messages, nil
}

// Read returns the conversation in r as stored messages. It makes nothing up:
// a message that has no id in the file has none in the result.
func Read(r io.Reader) ([]message.SerializedMessage, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	text, err := toUTF8(data)
	if err != nil {
		return nil, locate(err, text)
	}
	var file reader
	messages := []message.SerializedMessage{}
	for v := range file.messagesIn(text) {
		messages = append(messages, file.message(v))
		if file.err != nil {
			file.err.Message = len(messages)
			break
		}
	}
	if file.err != nil {
		return nil, locate(file.err, text)
	}
	return messages, nil
}

// locate turns the offset of a fault into a line and a column.
func locate(err error, text []byte) error {
	if e, ok := errors.AsType[*Error](err); ok {
		before := text[:min(e.offset, len(text))]
		e.Line = 1 + bytes.Count(before, []byte("\n"))
		e.Column = 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	}
	return err
}

func faultAt(offset int, format string, args ...any) *Error {
	return &Error{offset: offset, Problem: fmt.Sprintf(format, args...)}
}
