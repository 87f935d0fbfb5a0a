package rig

import (
	"fmt"
	"os"
	"slices"
)

// Script is a T for a program that is not a test. Defer its Close.
type Script struct{ cleanups []func() }

// Helper does nothing.
func (*Script) Helper() {}

// Cleanup adds to what Close does.
func (s *Script) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

// Fatalf prints an error, cleans up and exits.
func (s *Script) Fatalf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "error: "+format+"\n", args...)
	s.Close()
	os.Exit(1)
}

// TempDir returns a new folder, which Close removes.
func (s *Script) TempDir() string {
	dir, err := os.MkdirTemp("", "rig")
	if err != nil {
		s.Fatalf("%v", err)
	}
	s.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Close runs the cleanups, last first.
func (s *Script) Close() {
	for _, f := range slices.Backward(s.cleanups) {
		f()
	}
}
