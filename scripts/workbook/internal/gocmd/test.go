package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// maxOutput bounds what one run may print, counted as go test -json encodes
// it: about 100,000 short lines.
const maxOutput = 16 << 20

// A Run asks for some tests of one package.
type Run struct {
	Package  string   // a folder of the module
	Tests    []string // by name; none means all
	Overlay  Overlay
	Timeout  time.Duration // for the tests, not for compiling them
	FailFast bool
	Env      []string
	OnPhase  func(Phase) // may be nil; called from another goroutine
}

// A Phase is what a run is busy with.
type Phase int

// The phases of a run.
const (
	Compiling Phase = iota
	Downloading
	Testing
)

// An Outcome is how a test ended, in the words of go test -json.
type Outcome string

// The outcomes of a test.
const (
	Unfinished Outcome = ""
	Pass       Outcome = "pass"
	Fail       Outcome = "fail"
	Skip       Outcome = "skip"
)

// A Test is one test or subtest that started.
type Test struct {
	Name    string
	Outcome Outcome
	Elapsed time.Duration
	Output  []byte // without the lines that go test adds
}

// A Report is what a run showed.
type Report struct {
	OK       bool    // go test exited with 0
	Build    string  // why the package did not compile, if it did not
	Tests    []*Test // in the order that they started
	Output   []byte  // printed outside any test
	Crash    []byte  // the panic or fatal error that ended the run, with its stacks
	TimedOut bool
	Flooded  bool // it was stopped for printing too much
	Bloated  bool // it was stopped for using too much memory
}

// Test runs tests. Its error is never the fault of the code under test.
func (m Module) Test(ctx context.Context, run Run) (*Report, error) {
	args := []string{"-json", "-count=1", "-vet=off", "-timeout=" + run.Timeout.String()}
	if len(run.Tests) > 0 {
		args = append(args, "-run=^("+strings.Join(run.Tests, "|")+")$")
	}
	if run.FailFast {
		args = append(args, "-failfast")
	}
	runCtx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd, scratch, err := m.prepare(runCtx, run.Overlay, "test", append(args, "./"+run.Package)...)
	if err != nil {
		return nil, err
	}
	defer scratch.remove()

	r := &reader{run: run, stop: stop, byName: map[string]*Test{}}
	cmd.Env = append(cmd.Env, run.Env...)
	cmd.Stdout, cmd.Stderr = r, r
	r.testsBegin = func() {
		// The -timeout flag does not cover code that hangs before the first test.
		deadline := time.AfterFunc(run.Timeout+3*time.Second, func() { stop(errStuck) })
		context.AfterFunc(runCtx, func() { deadline.Stop() })
		go watchMemory(runCtx, cmd.Process.Pid, func() { stop(errMemory) })
	}
	err = cmd.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	report := &r.report
	report.OK = err == nil || errors.Is(err, exec.ErrWaitDelay)
	report.Flooded = errors.Is(context.Cause(runCtx), errFlood)
	report.Bloated = errors.Is(context.Cause(runCtx), errMemory)
	report.TimedOut = errors.Is(context.Cause(runCtx), errStuck) || bytes.HasPrefix(report.Crash, []byte("panic: test timed out"))
	if !report.OK && (r.buildFailed || !r.begun) {
		output := scratch.restoreNames(r.build.String())
		if err := m.explain(ctx, err, output); err != nil {
			return nil, err
		}
		if report.Build = tidy(output); report.Build == "" {
			report.Build = "go test: " + err.Error()
		}
	}
	return report, nil
}

var (
	errFlood  = errors.New("too much output")
	errMemory = errors.New("too much memory")
	errStuck  = errors.New("the tests did not end")

	framing    = regexp.MustCompile(`^(=== (RUN|PAUSE|CONT|NAME) |\s*--- (PASS|FAIL|SKIP): |(PASS|FAIL)\n|(ok  |FAIL)\t|exit status \d+\n|testing: warning: no tests)`)
	crashStart = regexp.MustCompile(`^(panic: |fatal error: |runtime: (goroutine stack exceeds|out of memory)|SIG[A-Z]+: )`)
)

// A reader builds a Report from the output of go test -json as it arrives.
type reader struct {
	run         Run
	stop        context.CancelCauseFunc
	report      Report
	byName      map[string]*Test
	output      *[]byte // where the last line before any crash went
	build       strings.Builder
	buildFailed bool
	testsBegin  func()
	begun       bool
	pending     []byte
	size        int
}

type event struct {
	Action, Test, Output, FailedBuild string
	Elapsed                           float64
}

func (r *reader) Write(data []byte) (int, error) {
	if r.size += len(data); r.size > maxOutput {
		r.stop(errFlood)
		return len(data), nil
	}
	r.pending = append(r.pending, data...)
	for {
		line, rest, ok := bytes.Cut(r.pending, []byte("\n"))
		if !ok {
			return len(data), nil
		}
		r.pending = rest
		var e event
		if json.Unmarshal(line, &e) != nil {
			e = event{Action: "build-output", Output: string(line) + "\n"} // the go command's own words
		}
		r.handle(e)
	}
}

func (r *reader) handle(e event) {
	test := r.byName[e.Test]
	switch e.Action {
	case "build-output":
		r.build.WriteString(e.Output)
		if strings.HasPrefix(e.Output, "go: downloading") {
			r.enter(Downloading)
		}
	case "start":
		r.enter(Testing)
		r.begun = true
		r.testsBegin()
	case "run":
		test = &Test{Name: e.Test}
		r.byName[e.Test] = test
		r.report.Tests = append(r.report.Tests, test)
	case "output":
		r.print(test, e.Output)
	case "pass", "fail", "skip":
		r.buildFailed = r.buildFailed || e.FailedBuild != ""
		if test != nil {
			test.Outcome, test.Elapsed = Outcome(e.Action), time.Duration(e.Elapsed*float64(time.Second))
		}
	}
}

func (r *reader) print(test *Test, text string) {
	if framing.MatchString(text) {
		if strings.HasPrefix(text, "=== RUN") || text == "PASS\n" || text == "FAIL\n" {
			r.notACrash()
		}
		return
	}
	if r.report.Crash == nil {
		r.output = &r.report.Output
		if test != nil {
			r.output = &test.Output
		}
	}
	if r.report.Crash != nil || crashStart.MatchString(text) {
		r.report.Crash = append(r.report.Crash, text...)
	} else {
		*r.output = append(*r.output, text...)
	}
}

// notACrash takes back a crash when the tests carry on after it: the code only
// printed a line that starts like one.
func (r *reader) notACrash() {
	if r.report.Crash != nil {
		*r.output, r.report.Crash = append(*r.output, r.report.Crash...), nil
	}
}

func (r *reader) enter(phase Phase) {
	if r.run.OnPhase != nil {
		r.run.OnPhase(phase)
	}
}
