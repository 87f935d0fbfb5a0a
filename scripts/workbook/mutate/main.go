// Mutate tests the exercises' tests. It makes small changes to an exercise's
// reference, one at a time, and lists those that its own tests do not catch.
//
//	go run ./scripts/workbook/mutate [-again] [ID]
//
// Run it in the repository's root. docs/writing-a-lesson.md says how to read it.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
)

// enough is the share of mutants that an exercise's tests must catch.
const enough = 0.9

func main() {
	again := flag.Bool("again", false, "take an earlier run's word for the mutants that it caught; for use while adding tests")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, flag.Arg(0), *again)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, id string, again bool) error {
	root, rootErr := os.Getwd()
	cache, cacheErr := os.UserCacheDir()
	c, err := course.Load(os.DirFS(root), 0)
	if err := errors.Join(rootErr, cacheErr, err); err != nil {
		return err
	}
	exercises := c.Exercises()
	if id != "" {
		selection, err := c.Select(id)
		if err != nil {
			return err
		}
		exercises = selection.Exercises()
	}
	t := tester{course: c, module: gocmd.Module{Dir: root, Go: c.Go}, known: filepath.Join(cache, "agent-workbook", "mutants"), again: again}
	if err := os.MkdirAll(t.known, 0o755); err != nil {
		return err
	}
	var weak []string
	for _, e := range exercises {
		share, err := t.score(ctx, e)
		if err != nil {
			return fmt.Errorf("%s: %w", e.ID, err)
		}
		if share < enough {
			weak = append(weak, e.ID)
		}
	}
	if len(weak) > 0 {
		return fmt.Errorf("the tests of %s catch under %.0f%% of their mutants", strings.Join(weak, ", "), 100*enough)
	}
	return nil
}

type fate string

const (
	caught   fate = "caught"
	broken   fate = "broken" // it does not compile
	survived fate = "survived"
)

type tester struct {
	course *course.Course
	module gocmd.Module
	known  string // a folder of earlier fates
	again  bool
}

// score prints how e's tests fare, and returns the share that they catch.
func (t tester) score(ctx context.Context, e *course.Exercise) (float64, error) {
	source, sourceErr := fs.ReadFile(t.course.FS, e.Reference)
	mutants, mutantsErr := mutantsOf(source)
	tests, testsErr := t.course.Tests(e)
	if err := errors.Join(sourceErr, mutantsErr, testsErr); err != nil {
		return 0, err
	}
	run := gocmd.Run{Package: path.Dir(e.Reference), Tests: tests, Timeout: time.Minute, FailFast: true, Env: []string{"WORKBOOK_REFERENCE=1"}}
	report, err := t.module.Test(ctx, run)
	if err != nil || !report.OK {
		return 0, errors.Join(err, errors.New("the reference does not pass its own tests"))
	}
	run.Timeout = 3 * time.Second
	for _, test := range report.Tests {
		if test.Outcome == gocmd.Skip {
			return 0, fmt.Errorf("%s is skipped: %s", test.Name, test.Output)
		}
		run.Timeout += 5 * test.Elapsed
	}

	fates := make([]fate, len(mutants))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, m := range mutants {
		group.Go(func() (err error) {
			fates[i], err = t.try(ctx, run, e, m)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	excuses, _ := fs.ReadFile(t.course.FS, fmt.Sprintf("scripts/workbook/mutate/harmless/%02d.txt", e.Lesson.Number)) // a lesson may need none
	text, share := tally(e.ID, e.Reference, mutants, fates, string(excuses))
	fmt.Print(text)
	return share, nil
}

func (t tester) try(ctx context.Context, run gocmd.Run, e *course.Exercise, m mutant) (fate, error) {
	record := filepath.Join(t.known, fmt.Sprintf("%s-%x", e.ID, sha256.Sum256(m.source)))
	if earlier, err := os.ReadFile(record); t.again && err == nil && len(earlier) > 0 {
		return fate(earlier), nil
	}
	run.Overlay = gocmd.Overlay{e.Reference: m.source}
	report, err := t.module.Test(ctx, run)
	switch {
	case err != nil:
		return "", err
	case report.OK:
		return survived, os.WriteFile(record, nil, 0o644)
	case report.Build != "":
		return broken, os.WriteFile(record, []byte(broken), 0o644)
	default:
		return caught, os.WriteFile(record, []byte(caught), 0o644)
	}
}

// tally leaves out the mutants that do not compile, and the survivors that have
// a line in excuses: the exercise, the change, a colon and why it is harmless.
func tally(id, file string, mutants []mutant, fates []fate, excuses string) (text string, share float64) {
	var killed, counted, harmless int
	var survivors strings.Builder
	for i, m := range mutants {
		switch {
		case fates[i] == caught:
			killed, counted = killed+1, counted+1
		case fates[i] == broken:
		case strings.Contains("\n"+excuses, "\n"+id+" "+m.change+": "):
			harmless++
		default:
			counted++
			fmt.Fprintf(&survivors, "    %s:%d  %s %s\n", path.Base(file), m.line, id, m.change)
		}
	}
	if share = 1; counted > 0 {
		share = float64(killed) / float64(counted)
	}
	return fmt.Sprintf("%-5s caught %d of %d (%.0f%%), %d harmless\n%s", id, killed, counted, 100*share, harmless, &survivors), share
}
