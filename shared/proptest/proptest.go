// Package proptest runs property tests: tests that state a rule, and try it on
// many generated inputs. When an input breaks the rule, the rapid library
// shrinks it to the smallest one that still does.
//
// Role: test support.
package proptest

import (
	"flag"
	"fmt"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// Check tries property on a hundred inputs, the same ones on every run, and
// stops the test if one fails. Inside property, hand the *rapid.T to testify.
// A failure is reported once, for the smallest input, and leaves no file.
//
// With an *exercisetest.T, call its Given inside property to show the input in
// your own way. To search further, pass -rapid.checks=N or -rapid.seed=N.
func Check(t testing.TB, property func(*rapid.T)) {
	t.Helper()
	if err := configure(); err != nil {
		t.Fatalf("cannot configure rapid: %v", err)
	}
	r := &recorder{TB: t}
	rapid.Check(r, property)
	if r.Failed() {
		t.Fatalf("%s", r.report())
	}
}

// configure sets rapid's flags, which are its only settings.
var configure = sync.OnceValue(func() error {
	settings := map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true", "rapid.shrinktime": "2s"}
	flag.Visit(func(given *flag.Flag) { delete(settings, given.Name) })
	for name, value := range settings {
		if err := flag.Set(name, value); err != nil {
			return err
		}
	}
	return nil
})

// A recorder stands between rapid and the test. Rapid gives its verdict to
// Errorf, then runs the smallest input once more and logs what happens.
type recorder struct {
	testing.TB
	verdict string
	draws   []string
	logs    []string
}

func (r *recorder) Errorf(format string, args ...any) { r.verdict = fmt.Sprintf(format, args...) }
func (r *recorder) Failed() bool                      { return r.verdict != "" }
func (r *recorder) FailNow()                          {}
func (r *recorder) Log(args ...any)                   { r.Logf("%s", fmt.Sprint(args...)) }

func (r *recorder) Logf(format string, args ...any) {
	if !r.Failed() {
		return
	}
	line := fmt.Sprintf(format, args...)
	if draw, ok := strings.CutPrefix(line, "[rapid] draw "); ok {
		r.draws = append(r.draws, draw)
	} else {
		r.logs = append(r.logs, line)
	}
}

// report adds the input to testify's report, as one more of its fields.
func (r *recorder) report() string {
	input := field("Input", strings.Join(r.draws, "\n"))
	for _, line := range r.logs {
		if strings.HasPrefix(line, "\n\tError Trace:") {
			return line + input
		}
	}
	problem := strings.Join(r.logs, "\n")
	if !strings.HasPrefix(r.verdict, "[rapid] failed") || problem == "" {
		problem = strings.TrimSuffix(strings.TrimPrefix(r.verdict, "[rapid] "), "Failed test output:")
	}
	return "\n" + field("Error", problem) + input
}

func field(label, text string) string {
	return fmt.Sprintf("\t%-12s\t%s\n", label+":", strings.ReplaceAll(text, "\n", fmt.Sprintf("\n\t%12s\t", "")))
}
