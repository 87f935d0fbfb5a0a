package program

import (
	"context"
	"strings"
)

// A Call is how a test runs a program.
type Call struct {
	Args  []string
	Env   map[string]string // the whole environment: the real one is not read
	Stdin string
}

// A Result is what a program printed, and its exit code.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Lines returns the lines of standard output. With -json each is one value.
func (r Result) Lines() []string {
	if r.Stdout == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(r.Stdout, "\n"), "\n")
}

// Capture runs the program to its end in this process. To watch a program
// while it runs, use [Program.Execute].
func (p Program) Capture(ctx context.Context, call Call) Result {
	var stdout, stderr strings.Builder
	code := p.Execute(ctx, Process{
		Args:   call.Args,
		Getenv: func(name string) string { return call.Env[name] },
		Stdin:  strings.NewReader(call.Stdin),
		Stdout: &stdout,
		Stderr: &stderr,
	})
	return Result{stdout.String(), stderr.String(), code}
}
