package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// A pseudoTerminal has the learner at one end and the tool at the other.
type pseudoTerminal struct {
	t             *testing.T
	learner, tool *os.File
	seen          string
}

func openPseudoTerminal(t *testing.T) *pseudoTerminal {
	// Opened without blocking, the file supports read deadlines.
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	require.NoError(t, err)
	require.NoError(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	require.NoError(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	require.NoError(t, err)
	p := &pseudoTerminal{t: t, learner: os.NewFile(uintptr(fd), "terminal")}
	p.tool, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, p.learner.Close())
		assert.NoError(t, p.tool.Close())
	})
	return p
}

func (p *pseudoTerminal) modes() unix.Termios {
	modes, err := unix.IoctlGetTermios(int(p.tool.Fd()), unix.TCGETS)
	require.NoError(p.t, err)
	return *modes
}

func (p *pseudoTerminal) waitFor(text string) {
	require.NoError(p.t, p.learner.SetReadDeadline(time.Now().Add(5*time.Minute)))
	for buffer := make([]byte, 4096); !strings.Contains(p.seen, text); {
		n, err := p.learner.Read(buffer)
		require.NoError(p.t, err, "never saw %q in:\n%s", text, p.seen)
		p.seen += string(buffer[:n])
	}
}

// processesIn names the processes that work in dir or below it.
func processesIn(dir string) []string {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd") // the pattern is sound
	var names []string
	for _, link := range links {
		if cwd, err := os.Readlink(link); err == nil && strings.HasPrefix(cwd, dir) {
			name, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "comm")) // it may have just ended
			names = append(names, strings.TrimSpace(string(name)))
		}
	}
	return names
}

func TestWatchLeavesNothingBehind(t *testing.T) {
	in := newInstaller(t)
	in.run(in.root, nil, "go", "install", "./scripts/workbook")
	dir, tool := in.start()
	hang := "package message\n\nimport \"time\"\n\nfunc init() { time.Sleep(time.Hour) }\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "lessons/01-message-types/message/hang.go"), []byte(hang), 0o644))
	in.run(dir, nil, tool, "skip", "0")

	for _, c := range []struct {
		name, noColour string
		end            func(*pseudoTerminal, *os.Process) error
	}{
		{"Ctrl-C", "", func(p *pseudoTerminal, _ *os.Process) error { _, err := p.learner.Write([]byte{3}); return err }},
		{"SIGTERM", "1", func(_ *pseudoTerminal, tool *os.Process) error { return tool.Signal(syscall.SIGTERM) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, temp := openPseudoTerminal(t), t.TempDir()
			before := p.modes()
			cmd := exec.CommandContext(t.Context(), tool) // in a terminal, the bare command watches
			cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, p.tool, p.tool, p.tool
			cmd.Env = append(cmd.Environ(), "TERM=xterm", "NO_COLOR="+c.noColour, "TMPDIR="+temp)
			cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
			require.NoError(t, cmd.Start())

			p.waitFor("The tests are still running")
			require.Contains(t, processesIn(dir), "message.test")
			require.NotEqual(t, before, p.modes())
			require.NoError(t, c.end(p, cmd.Process))
			require.NoError(t, cmd.Wait())

			assert.Equal(t, before, p.modes(), "the terminal must be as it was")
			assert.Eventually(t, func() bool { return len(processesIn(dir)) == 0 }, 10*time.Second, 10*time.Millisecond, "a process was left")
			left, err := os.ReadDir(temp)
			require.NoError(t, err)
			assert.Empty(t, left, "temporary files were left")
			assert.Equal(t, c.noColour == "", regexp.MustCompile(`\x1b\[[\d;]+m`).MatchString(p.seen), "colour, with NO_COLOR=%q", c.noColour)
		})
	}
}
