package cli

import (
	"errors"
	"os"
	"os/exec"
)

// handOver runs a program in the tool's console, which sends Ctrl-C to both,
// and passes on its exit code.
func handOver(program string, args []string) error {
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		return exitCode(exit.ExitCode())
	}
	return err
}
