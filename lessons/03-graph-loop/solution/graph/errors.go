package graph

import (
	"errors"
	"fmt"
	"runtime/debug"

	"example.com/agent-workbook/shared/errkind"
)

// The ways in which a graph itself can fail. Test for them with errors.Is.
var (
	ErrInvalid     = errkind.New(errkind.InvalidGraph, "invalid graph")
	ErrUnknownNode = errkind.New(errkind.UnknownNode, "unknown node")
	ErrStepLimit   = errkind.New(errkind.StepLimit, "step limit reached")
)

// NodeError is the failure of a node's own code.
type NodeError struct {
	Node string
	Err  error
}

func (e *NodeError) Error() string { return fmt.Sprintf("node %s: %v", e.Node, e.Err) }
func (e *NodeError) Unwrap() error { return e.Err }

// PanicError is a panic that was caught, so that it ends one run and not the
// whole process.
type PanicError struct {
	Value string
	Stack []byte
}

func (e *PanicError) Error() string { return "panic: " + e.Value }

// Catch turns a panic into a *PanicError in *err. Use it as "defer Catch(&err)".
func Catch(err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{Value: fmt.Sprint(value), Stack: debug.Stack()}
	}
}

// ErrHalt marks an error that must stop the run. Code that handles a failure
// and carries on must hand this one up instead. Lesson 12 pauses a run with it.
var ErrHalt = errors.New("the run must stop")

// Halt returns err, marked so that errors.Is finds ErrHalt too. Halt(nil) is nil.
func Halt(err error) error {
	if err == nil {
		return nil
	}
	return halt{err}
}

type halt struct{ error }

func (h halt) Is(target error) bool { return target == ErrHalt }
func (h halt) Unwrap() error        { return h.error }
