package errkind_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/agent-workbook/shared/errkind"
)

func TestOfLooksThroughWrapping(t *testing.T) {
	limit := errkind.New("step_limit", "too many steps")
	for want, err := range map[string]error{
		"step_limit": errors.Join(context.Canceled, fmt.Errorf("run: %w", limit)),
		"cancelled":  fmt.Errorf("run: %w", context.Canceled),
		"timeout":    context.DeadlineExceeded,
		"error":      errors.New("plain"),
	} {
		assert.Equal(t, want, errkind.Of(err))
	}
}

func ExampleOf() {
	errBusy := errkind.New(errkind.Busy, "this thread is running")
	fmt.Println(errkind.Of(fmt.Errorf("turn 3: %w", errBusy)))
	fmt.Println(errkind.Of(context.DeadlineExceeded))
	// Output:
	// busy
	// timeout
}
