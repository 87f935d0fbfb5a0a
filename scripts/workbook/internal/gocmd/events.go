package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"
)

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
		// If the program exits with 0 in the middle of a test, go test calls that test a pass.
		if test != nil && (e.Action != "pass" || test.concluded) {
			test.Outcome, test.Elapsed = Outcome(e.Action), time.Duration(e.Elapsed*float64(time.Second))
		}
	}
}

func (r *reader) print(test *Test, text string) {
	if framing.MatchString(text) {
		if test != nil && strings.Contains(text, "--- PASS: "+test.Name+" (") {
			test.concluded = true
		}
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
