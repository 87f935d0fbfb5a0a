// Package errkind gives errors a short name that a program can act on. The
// text of an error is for people and may change; its kind does not.
//
// Role: runtime.
package errkind

import (
	"context"
	"errors"
)

type kinded struct{ kind, text string }

func (e *kinded) Error() string     { return e.text }
func (e *kinded) ErrorKind() string { return e.kind }

// New is errors.New for an error that has a kind.
func New(kind, text string) error { return &kinded{kind, text} }

// Of returns the kind of the first error in err's chain that has the method
// ErrorKind. Failing that it returns "cancelled", "timeout" or "error".
//
// The kind is "paused" only if nothing else is wrong. A pause that is joined
// with a failure has the failure's kind.
func Of(err error) string {
	var named interface{ ErrorKind() string }
	switch {
	case errors.As(err, &named):
		if named.ErrorKind() == Paused {
			if failures := besidePauses(err); failures != nil {
				return Of(failures)
			}
		}
		return named.ErrorKind()
	case errors.Is(err, context.Canceled):
		return Cancelled
	case errors.Is(err, context.DeadlineExceeded):
		return Timeout
	default:
		return Other
	}
}

// besidePauses returns the errors in err's tree that are no pause, or nil.
func besidePauses(err error) error {
	switch e := err.(type) { //nolint:errorlint // this walks the tree itself
	case interface{ ErrorKind() string }:
		if e.ErrorKind() == Paused {
			return nil
		}
	case interface{ Unwrap() []error }:
		var failures []error
		for _, cause := range e.Unwrap() {
			failures = append(failures, besidePauses(cause))
		}
		return errors.Join(failures...)
	case interface{ Unwrap() error }:
		if cause := e.Unwrap(); cause != nil {
			return besidePauses(cause)
		}
	}
	return err
}
