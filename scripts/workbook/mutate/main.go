// Mutate tests the exercises' tests. It makes small changes to an exercise's
// reference, one at a time, and lists those that its own tests do not catch.
//
//	go run ./scripts/workbook/mutate [ID]
//
// Run it in the repository's root. docs/writing-a-lesson.md says how to read it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
)

// enough is the share of mutants that an exercise's tests must catch.
const enough = 0.9

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, flag.Arg(0))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, id string) error {
	c, err := course.Load(os.DirFS("."), 0)
	if err != nil {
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
	var weak []string
	for _, e := range exercises {
		share, err := score(ctx, c, e)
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

// score prints how e's tests fare, and returns the share that they catch.
func score(ctx context.Context, c *course.Course, e *course.Exercise) (float64, error) {
	source, sourceErr := fs.ReadFile(c.FS, e.Reference)
	mutants, mutantsErr := mutantsOf(source)
	tests, testsErr := c.Tests(e)
	if err := errors.Join(sourceErr, mutantsErr, testsErr); err != nil {
		return 0, err
	}
	fates, err := try(ctx, path.Join(e.TestDir(), path.Base(e.File)), source, mutants, tests)
	if err != nil {
		return 0, err
	}
	excuses, _ := fs.ReadFile(c.FS, fmt.Sprintf("scripts/workbook/mutate/harmless/%02d.txt", e.Lesson.Number)) // a lesson may need none
	text, share := tally(e.ID, e.Reference, mutants, fates, string(excuses))
	fmt.Print(text)
	return share, nil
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
