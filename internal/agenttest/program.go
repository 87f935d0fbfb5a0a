package agenttest

import (
	"cmp"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/agent-workbook/shared/term"
)

// patience is how long a program may do nothing before it counts as stuck. A
// test that passes never waits it out.
var patience = 6 * time.Second

// A Program is one run of the learner's program.
type Program struct {
	*Desk
	cmd     *exec.Cmd
	input   io.WriteCloser
	output  *output
	server  *server
	held    *exchange
	ended   chan struct{}
	matched int  // how much of the output Prints has used up
	noted   bool // the end of the run is in the replay
}

// Start runs the program in the desk's folder.
func (d *Desk) Start(args ...string) *Program {
	self, err := os.Executable()
	d.must(err)
	p := &Program{
		Desk:   d,
		cmd:    exec.Command(self, args...),
		output: &output{grew: make(chan struct{}, 1)},
		server: &server{key: d.key, dialect: d.Dialect, exchanges: make(chan *exchange, 16)},
		ended:  make(chan struct{}),
	}
	listener := httptest.NewServer(p.server)
	d.x.Cleanup(listener.Close)
	home := d.x.TempDir()
	p.cmd.Dir = d.Dir
	p.cmd.Env = append(p.cmd.Environ(),
		hostVariable+"="+listener.Listener.Addr().String(),
		"OPENAI_BASE_URL="+listener.URL+"/v1", "OPENAI_API_KEY="+d.key, "OPENAI_MODEL="+d.model,
		// These catch a client with a transport of its own.
		"HTTP_PROXY="+listener.URL, "HTTPS_PROXY="+listener.URL, "NO_PROXY=", "no_proxy=",
		"HOME="+home, "USERPROFILE="+home, "GORACE=atexit_sleep_ms=0", "GOTRACEBACK=single")
	p.cmd.Stdout, p.cmd.Stderr = p.output, p.output
	p.cmd.WaitDelay = time.Second
	p.input, err = p.cmd.StdinPipe()
	d.must(err)
	d.must(p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended
		close(p.ended)
	}()
	d.x.Cleanup(p.stop)
	if d.latest != nil {
		d.replay = append(d.replay, "")
	}
	d.latest = p
	d.Note("start", "%s", strings.Join(append([]string{"your program"}, args...), " "))
	return p
}

// Type types a line, and leaves the input open.
func (p *Program) Type(line string) {
	p.Note("you type", "%s", quote(line))
	_, _ = io.WriteString(p.input, line+"\n") // if the program has ended, the next move says so
}

// Say types the lines, if any, and ends the input. A program that goes back to
// its input too early then exits, so the test need not wait for it.
func (p *Program) Say(lines ...string) {
	for _, line := range lines {
		p.Type(line)
	}
	p.Note("you type", "Ctrl-D, which ends the input")
	_ = p.input.Close() // closed already if the program has ended
}

// Kill ends the program with no warning, as a power cut would.
func (p *Program) Kill() {
	p.stop()
	p.Note("the test", "kills your program")
}

// Interrupt presses Ctrl-C.
func (p *Program) Interrupt() {
	if runtime.GOOS == "windows" {
		p.x.Skip("unavailable: on Windows a test cannot press Ctrl-C for one process. Run this check in WSL.")
	}
	p.Note("you type", "Ctrl-C")
	_ = p.cmd.Process.Signal(os.Interrupt) // if the program has ended, the next move says so
}

// Prints waits for the text, after whatever Prints found last. Standard output
// and standard error both count.
func (p *Program) Prints(text string) {
	goal := "print " + quote(text)
	deadline := time.After(patience)
	for ended := false; ; {
		if i := strings.Index(p.output.String()[p.matched:], text); i >= 0 {
			p.matched += i + len(text)
			return
		}
		if ended || p.output.flooded() {
			p.failEnded(goal)
		}
		select {
		case <-p.output.grew:
		case <-p.ended:
			ended = true
		case <-deadline:
			p.failStuck(goal)
		}
	}
}

// Printed fails unless a program that has ended printed each text, in any order.
func (p *Program) Printed(texts ...string) {
	for _, text := range texts {
		if !strings.Contains(p.output.String(), text) {
			p.Failf("Your program should have printed %s.", quote(text))
		}
	}
}

// Ends waits for the program to end with no further request, and returns its
// exit code.
func (p *Program) Ends() int {
	if e := p.await("end"); e != nil {
		p.admit(e)
		p.Failf("Your program should have ended, but it sent request %d.", p.requests)
	}
	if crash.MatchString(p.output.String()) {
		p.failEnded("end by itself")
	}
	p.noteEnd()
	return p.cmd.ProcessState.ExitCode()
}

// Exits waits for the program to end with this code, and no further request.
func (p *Program) Exits(code int) {
	if got := p.Ends(); got != code {
		p.Mismatch(fmt.Sprint("exit code ", code), fmt.Sprint("exit code ", got), "Your program ended with the wrong exit code.")
	}
}

// await returns the next request, or nil once the program has ended.
func (p *Program) await(goal string) *exchange {
	deadline := time.After(patience)
	for !p.output.flooded() {
		select {
		case e := <-p.server.exchanges:
			return e
		case <-p.ended:
			return p.unread()
		case <-p.output.grew:
		case <-deadline:
			p.failStuck(goal)
		}
	}
	p.failEnded(goal)
	return nil
}

func (p *Program) unread() *exchange {
	select {
	case e := <-p.server.exchanges:
		return e
	default:
		return nil
	}
}

var (
	crash      = regexp.MustCompile(`(?m)(panic|fatal error): .*\n(.*\n)*?goroutine \d+`)
	ownFrame   = regexp.MustCompile(`(?m)^\t.*/lessons/\d\d-.*/([^/]+\.go:\d+)`)
	stoppedFor = regexp.MustCompile(wrongHost + `(\S+)`)
)

// failEnded explains a program that ended, or must be ended, short of its goal.
func (p *Program) failEnded(goal string) {
	printed := p.output.String()
	switch {
	case p.output.flooded():
		p.Failf("Your program should %s, but it prints without end. Does each loop have a way out, also when the input ends?", goal)
	case stoppedFor.MatchString(printed):
		p.Failf("%s", wrongHostAdvice(stoppedFor.FindStringSubmatch(printed)[1]))
	case crash.MatchString(printed):
		p.Failf("Your program should %s, but it panicked%s.", goal, place(printed))
	case printed == "" && p.requests == 0:
		p.Failf("Your program should %s, but it ended without sending or printing anything.", goal)
	}
	p.Failf("Your program should %s, but it ended first.", goal)
}

// failStuck asks the Go runtime, with SIGQUIT, where the program is.
func (p *Program) failStuck(goal string) {
	if e := p.unread(); e != nil {
		p.admit(e)
		p.Failf("Your program should %s, but it sent request %d instead.", goal, p.requests)
	}
	if p.cmd.Process.Signal(syscall.SIGQUIT) == nil {
		select {
		case <-p.ended:
		case <-time.After(time.Second):
		}
	}
	stacks := p.output.cutAt("SIGQUIT: quit")
	doing := "Is it in a loop with no way out, or waiting for something that never comes?"
	if strings.Contains(stacks, "os.(*File).Read(") {
		doing = "It is waiting for more input."
	}
	p.noteOutput()
	waited := patience
	patience = min(patience, 2*time.Second) // the run has failed, so spare the learner more long waits
	p.Failf("Your program should %s, but after %s it was still%s. %s", goal, waited, cmp.Or(place(stacks), " running"), doing)
}

// place names the learner's innermost line in a stack trace.
func place(stacks string) string {
	if match := ownFrame.FindStringSubmatch(stacks); match != nil {
		return " at " + match[1]
	}
	return ""
}

// stop kills the program if it is running, and completes its replay.
func (p *Program) stop() {
	select {
	case <-p.ended:
		p.noteEnd()
	default:
		_ = p.cmd.Process.Kill() // it may have just ended
		<-p.ended
		if !p.noted {
			p.noteOutput()
		}
	}
}

func (p *Program) noteEnd() {
	if !p.noted {
		p.noteOutput()
		p.Note("end", "%s", p.cmd.ProcessState)
	}
}

func (p *Program) noteOutput() {
	const most = 10
	p.noted = true
	printed, _, _ := strings.Cut(p.output.String(), "\ngoroutine ")
	lines := strings.Split(strings.TrimSpace(term.Safe(printed)), "\n")
	if len(lines) > most {
		lines = slices.Concat(lines[:most/2], []string{"…"}, lines[len(lines)-most/2:])
	}
	if printed != "" {
		p.Note("it printed", "%s", strings.Join(lines, "\n"))
	}
}
