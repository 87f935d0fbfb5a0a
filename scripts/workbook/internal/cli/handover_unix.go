//go:build unix

package cli

import (
	"os"
	"syscall"
)

// handOver replaces the tool with a program, which so gets the terminal, every
// signal and the last word on the exit code.
func handOver(program string, args []string) error {
	return syscall.Exec(program, append([]string{program}, args...), os.Environ())
}
