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
func Of(err error) string {
	var named interface{ ErrorKind() string }
	switch {
	case errors.As(err, &named):
		return named.ErrorKind()
	case errors.Is(err, context.Canceled):
		return "cancelled"
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	default:
		return "error"
	}
}
