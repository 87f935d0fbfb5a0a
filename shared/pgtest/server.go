package pgtest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Server is a throw-away Postgres. It opens no port: it listens on a socket, in
// a folder that only its owner can enter.
type Server struct {
	// URL is for the superuser, who needs no password. Any other role does.
	URL string

	programs, home string
	owner          owner
	dismissGuard   func()
}

// Start starts a server for this test alone, whatever DATABASE_URL says, so that
// the test may stop it. Each setting is a line of postgresql.conf.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	s, err := launch(settings)
	need(t, err)
	t.Cleanup(func() {
		if err := s.discard(); err != nil {
			t.Errorf("stopping the throw-away Postgres: %v", err)
		}
	})
	return s
}

// Crash stops the server with no warning to its clients, and no tidying up.
func (s *Server) Crash() error { return s.run("pg_ctl", "stop", "-w", "-m", "immediate") }

// Recover starts the server again, with all that was committed.
func (s *Server) Recover() error {
	logFile := filepath.Join(s.home, "log")
	if err := s.run("pg_ctl", "start", "-w", "-l", logFile); err != nil {
		log, _ := os.ReadFile(logFile) // if there is none, err says why
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

func launch(settings []string) (_ *Server, err error) {
	s := &Server{dismissGuard: func() {}}
	if s.programs, err = findPrograms(); err != nil {
		return nil, err
	}
	if s.owner, err = findOwner(); err != nil {
		return nil, err
	}
	if s.home, err = os.MkdirTemp(s.owner.tempDir(), "pgtest-"); err != nil {
		return nil, err
	}
	s.URL = "postgres://workbook@/postgres?port=5432&sslmode=disable&host=" + url.PathEscape(s.home)
	if err = s.guard(); err == nil {
		err = s.makeData()
	}
	if err == nil {
		err = s.configure(settings)
	}
	if err == nil {
		err = s.Recover()
	}
	if err != nil {
		return nil, errors.Join(err, s.discard())
	}
	return s, nil
}

func (s *Server) data() string { return filepath.Join(s.home, "data") }

// makeData fills the data folder. initdb is slow, so its result is kept in the
// user's cache, and copied from there. A cache that fails is only a slow one.
func (s *Server) makeData() error {
	args := []string{"--no-sync", "--username=workbook", "--auth=reject", "--encoding=UTF8", "--locale=C", "--wal-segsize=1"}
	template := s.template(args)
	if _, err := os.Stat(template); err == nil && os.CopyFS(s.data(), os.DirFS(template)) == nil {
		return os.Chmod(s.data(), 0o700)
	}
	if err := errors.Join(os.RemoveAll(s.data()), s.owner.give(s.home)); err != nil {
		return err
	}
	if err := s.run("initdb", args...); err != nil {
		return err
	}
	if template != "" && os.MkdirAll(filepath.Dir(template), 0o700) == nil {
		draft := template + "." + filepath.Base(s.home)
		if os.CopyFS(draft, os.DirFS(s.data())) != nil || os.Rename(draft, template) != nil {
			_ = os.RemoveAll(draft) // most likely another test was first
		}
	}
	return nil
}

// template names the cached result of this initdb with these arguments.
func (s *Server) template(args []string) string {
	cache, cacheErr := os.UserCacheDir()
	initdb, _ := exec.LookPath(filepath.Join(s.programs, "initdb")) // Stat reports a failure
	info, err := os.Stat(initdb)
	if cacheErr != nil || err != nil {
		return ""
	}
	sum := sha256.Sum256(fmt.Append(nil, initdb, info.Size(), info.ModTime().Unix(), args))
	return filepath.Join(cache, "agent-workbook", "pgtest", fmt.Sprintf("%x", sum[:8]))
}

func (s *Server) configure(settings []string) error {
	lines := append([]string{
		"listen_addresses = ''",
		"port = 5432", // which here only names the socket
		"unix_socket_directories = '" + strings.ReplaceAll(filepath.ToSlash(s.home), "'", "''") + "'",
		"fsync = off", // commits still survive Crash, though not a power cut
		"shared_buffers = 32MB",
		"jit = off",
	}, settings...)
	return errors.Join(
		os.WriteFile(filepath.Join(s.data(), "postgresql.auto.conf"), []byte(strings.Join(lines, "\n")+"\n"), 0o600),
		os.WriteFile(filepath.Join(s.data(), "pg_hba.conf"), []byte("local all workbook trust\nlocal all all scram-sha-256\n"), 0o600),
		s.owner.give(s.home),
	)
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.home, append(os.Environ(), "PGDATA="+s.data(), "LC_ALL=C")
	s.owner.runs(cmd)
	return cmd
}

func (s *Server) run(program string, args ...string) error {
	// The output goes to a file. On Windows the server would keep a pipe open.
	output, err := os.CreateTemp(s.home, program)
	if err != nil {
		return err
	}
	defer output.Close()
	cmd := s.command(filepath.Join(s.programs, program), args...)
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Run(); err != nil {
		said, _ := os.ReadFile(output.Name()) // err alone will do
		return fmt.Errorf("%s %s: %w\n%s", program, args[0], err, said)
	}
	return nil
}

// discard stops the server if it is running, and removes its files.
func (s *Server) discard() error {
	if _, err := os.Stat(filepath.Join(s.data(), "postmaster.pid")); err == nil {
		if err := s.Crash(); err != nil {
			return err
		}
	}
	defer s.dismissGuard()
	return os.RemoveAll(s.home)
}
