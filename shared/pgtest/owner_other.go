//go:build !unix

package pgtest

import (
	"os"
	"os/exec"
)

// owner is always the current user: on Windows pg_ctl drops its own privileges.
type owner struct{}

func findOwner() (owner, error) { return owner{}, nil }

func (owner) tempDir() string   { return os.TempDir() }
func (owner) runs(*exec.Cmd)    {}
func (owner) give(string) error { return nil }

// guard does nothing here, so a test that is killed leaves its server running.
func (*Server) guard() error { return nil }
