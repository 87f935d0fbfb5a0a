// Package exercisetest makes the failures of an exercise's tests worth reading.
//
// A test starts with [Begin], and checks with [Equal] and the methods of [T]:
//
//	x := exercisetest.Begin(t)
//	x.Given("history  %s", transcript)
//	x.Why("A message that is sent twice must not appear twice.")
//	exercisetest.Equal(x, want, got, "Merge kept both versions of m2.")
//
// A failure then says what went wrong, what was tried, what was wanted and
// what came instead, why that matters, and how to get a hint.
//
// A T can also be handed to testify. Its reports are then reworded by pattern,
// which a new version of testify may defeat, so new tests should not rely on it.
//
// Role: test support.
package exercisetest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"example.com/agent-workbook/shared/exercise"
	"example.com/agent-workbook/shared/term"
)

// pageWidth leaves room in 80 columns for the indent that go test adds.
const pageWidth = 72

// T is a test of one exercise. It is a [testing.TB], and is safe to use from
// several goroutines.
type T struct {
	testing.TB
	id string // such as "3.1"; empty outside a lesson

	mu         sync.Mutex
	random     *rand.Rand
	given, why string
	shown      string // the evidence that an earlier failure printed
	failures   int
	unsolved   bool
}

// Begin starts a test named like TestExercise2_KeepsIDs.
//
// It stops a learner who has a copy of the course from testing the reference
// by mistake, which would pass whatever they had written.
func Begin(t testing.TB) *T {
	t.Helper()
	// Endless recursion would take many seconds to fill the usual gigabyte.
	debug.SetMaxStack(128 << 20)
	dir, err := os.Getwd()
	if err != nil {
		t.Fatalf("cannot tell which lesson this test belongs to: %v", err)
	}
	at := locate(dir)
	if warning := at.wrongFolder(runPattern()); warning != "" {
		fmt.Fprintln(t.Output(), warning)
		t.FailNow()
	}
	return &T{TB: t, id: at.exerciseID(t.Name()), random: seeded(t.Name())}
}

// Given sets the evidence that a failure shows from now on: what the test
// tried, usually as a transcript. It replaces the evidence set before.
func (x *T) Given(format string, args ...any) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.given = strings.Trim(fmt.Sprintf(format, args...), "\n")
}

// Why sets the reason, shown after a failure, why the rule under test matters.
func (x *T) Why(reason string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.why = reason
}

// Solved stops the test if err comes from a starter. Call it before checking
// that something is refused, or the starter's error would count as a refusal.
func (x *T) Solved(err error) {
	if errors.Is(err, exercise.ErrUnsolved) {
		x.Fatal(err)
	}
}

// Run runs f as a subtest, which starts with x's evidence and reason. Once a
// subtest has met an unsolved exercise, the rest are not run.
func (x *T) Run(name string, f func(x *T)) bool {
	x.mu.Lock()
	unsolved := x.unsolved
	x.mu.Unlock()
	return !unsolved && x.test().Run(name, func(t *testing.T) { x.within(t, seeded(t.Name()), f) })
}

// Bubble runs f inside [synctest.Test], where the clock is fake and
// [synctest.Wait] waits until every other goroutine is blocked.
func (x *T) Bubble(f func(x *T)) {
	synctest.Test(x.test(), func(t *testing.T) { x.within(t, seeded(x.Name()+"/bubble"), f) })
}

func (x *T) test() *testing.T {
	t, ok := x.TB.(*testing.T)
	if !ok {
		x.Fatalf("Run and Bubble need a *testing.T, but Begin was given a %T.", x.TB)
	}
	return t
}

func (x *T) within(t *testing.T, random *rand.Rand, f func(x *T)) {
	x.mu.Lock()
	inner := &T{TB: t, id: x.id, random: random, given: x.given, why: x.why}
	x.mu.Unlock()
	defer func() {
		inner.mu.Lock()
		defer inner.mu.Unlock()
		x.mu.Lock()
		defer x.mu.Unlock()
		x.unsolved = x.unsolved || inner.unsolved
	}()
	f(inner)
}

// Mismatch stops the test with a want and a got in your own words, for when
// two values would not explain the failure.
func (x *T) Mismatch(want, got, sentence string) {
	x.report(want+got, failure{sentence: wrapSentence(sentence), detail: sideBySide(want, got, false)})
	x.FailNow()
}

// Errorf fails the test and explains the failure. Testify calls it.
func (x *T) Errorf(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	x.report(text, parseFailure(text))
}

// Error is like [T.Errorf].
func (x *T) Error(args ...any) { x.Errorf("%s", fmt.Sprintln(args...)) }

// Fatalf is like [T.Errorf], and stops the test.
func (x *T) Fatalf(format string, args ...any) {
	x.Errorf(format, args...)
	x.FailNow()
}

// Fatal is like [T.Error], and stops the test.
func (x *T) Fatal(args ...any) {
	x.Error(args...)
	x.FailNow()
}

func (x *T) report(text string, f failure) {
	x.mu.Lock()
	defer x.mu.Unlock()
	defer x.Fail()
	if x.unsolved {
		return // all else follows from that
	}
	// Output, unlike Log, adds no file and line: the learner need not read the test.
	fmt.Fprintln(x.Output(), term.Safe(x.explain(text, f)))
	x.failures++
}

var unsolvedError = regexp.MustCompile(`exercise (\d+\.\d+) is ` + exercise.ErrUnsolved.Error())

func (x *T) explain(text string, f failure) string {
	if match := unsolvedError.FindStringSubmatch(text); match != nil {
		x.unsolved = true
		if x.id != "" && match[1] != x.id {
			return fmt.Sprintf("%s, and %s builds on it", match[0], x.id)
		}
		return match[0]
	}

	paragraphs := []string{f.sentence}
	evidence := x.given
	if evidence == "" {
		evidence = f.input
	}
	if evidence != "" && evidence != x.shown {
		paragraphs = append(paragraphs, term.Indent(evidence, "  "))
		x.shown = evidence
	}
	if f.detail != "" {
		paragraphs = append(paragraphs, term.Indent(f.detail, "  "))
	}
	if x.failures > 0 {
		return "\n" + strings.Join(paragraphs, "\n\n")
	}
	advice := term.Wrap(x.why, pageWidth)
	if x.id != "" {
		advice += "\nFor a nudge: ./workbook hint " + x.id
	}
	if advice = strings.TrimSpace(advice); advice != "" {
		paragraphs = append(paragraphs, advice)
	}
	return strings.Join(paragraphs, "\n\n")
}
