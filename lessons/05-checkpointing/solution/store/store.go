// Package store says what it takes to keep a thread: a log that only grows.
//
// A store knows nothing of graphs or messages. It keeps numbered records of
// opaque bytes, and refuses a number that is taken. That one refusal is what
// keeps two writers from damaging a thread.
//
// Role: runtime.
package store

import (
	"context"
	"fmt"
	"time"

	"example.com/agent-workbook/shared/errkind"
)

// Record is one entry in a thread's log.
type Record struct {
	Seq    int64 // 1, 2, 3… within its thread
	Parent int64 // the Seq of the step that it follows; 0 for none
	Kind   string
	Time   time.Time // kept to the microsecond
	Data   []byte
}

// Store keeps the logs of many threads. Its methods may be called from several
// goroutines. They fail, and change nothing, if ctx has already ended. The
// package storetest holds a store to all of this.
type Store interface {
	// Append adds record to the thread's log, whole or not at all. If the thread
	// has a record with that Seq already, the error wraps ErrConflict. The store
	// keeps no hold on record.Data.
	Append(ctx context.Context, thread string, record Record) error

	// Read returns at most limit of the thread's records whose Seq is less than
	// before, newest first. An unknown thread has none, which is no error, and a
	// limit of 0 or less gives none. The caller may change what it gets.
	Read(ctx context.Context, thread string, before int64, limit int) ([]Record, error)
}

// Newest is the before with which Read starts at a thread's newest record.
const Newest int64 = 1<<63 - 1

// ErrConflict means that someone else wrote to the thread first.
var ErrConflict = errkind.New(errkind.Conflict, "another run wrote to this thread first: load it again and retry")

// MaxThreadID is the length of the longest thread id, in bytes.
const MaxThreadID = 256

// ErrBadThreadID means that a thread id is empty or too long.
var ErrBadThreadID = errkind.New(errkind.BadThreadID, fmt.Sprintf("a thread id must be 1 to %d bytes long", MaxThreadID))

// CheckThreadID fails with ErrBadThreadID unless id can name a thread.
func CheckThreadID(id string) error {
	if id == "" || len(id) > MaxThreadID {
		return fmt.Errorf("%w, and this one has %d", ErrBadThreadID, len(id))
	}
	return nil
}
