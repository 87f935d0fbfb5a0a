//go:build unix

package pgtest

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// owner is the user whom the server runs as. Postgres refuses to run as root.
type owner struct {
	other *syscall.Credential // nil for the current user
}

func findOwner() (owner, error) {
	if os.Geteuid() != 0 {
		return owner{}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.Atoi(found.Uid)
		gid, gidErr := strconv.Atoi(found.Gid)
		return owner{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, errors.Join(uidErr, gidErr)
	}
	return owner{}, errors.New("it cannot run as root, and there is no user postgres or nobody: run the tests as another user")
}

// tempDir avoids a folder that only root may enter, or whose name is too long for a socket's.
func (o owner) tempDir() string {
	if o.other != nil || len(os.TempDir()) > 64 {
		return "/tmp"
	}
	return os.TempDir()
}

func (o owner) runs(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Credential: o.other} }

// give makes folder the owner's, with all that is in it.
func (o owner) give(folder string) error {
	if o.other == nil {
		return nil
	}
	return filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, int(o.other.Uid), int(o.other.Gid))
	})
}

// guard starts a shell that tidies up if this process is killed. It waits on a
// pipe, which closes however the process ends. It has a session of its own, so
// that a signal to the tests' whole group does not reach it. Its second's wait is
// for a server that was just starting.
func (s *Server) guard() error {
	const script = `read line; sleep 1; "$1" stop -w -m immediate; rm -rf "$2"`
	cmd := s.command("/bin/sh", "-c", script, "pgtest-guard", filepath.Join(s.programs, "pg_ctl"), s.home)
	cmd.Dir, cmd.SysProcAttr.Setsid = "/", true
	if _, err := cmd.StdinPipe(); err != nil { // cmd keeps it open until Wait
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.dismissGuard = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // which can only report the kill
	}
	return nil
}
