// Package exercise marks the code that a learner has yet to write.
//
// Role: test support.
package exercise

import (
	"errors"
	"fmt"
)

// ErrUnsolved is the cause of every error that Unsolved returns.
var ErrUnsolved = errors.New("not solved yet")

// Unsolved is what a starter returns until the exercise with this id, such as
// "3.2", is filled in.
func Unsolved(id string) error {
	return fmt.Errorf("exercise %s is %w", id, ErrUnsolved)
}
