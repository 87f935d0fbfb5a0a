package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	xterm "golang.org/x/term"

	"example.com/agent-workbook/scripts/workbook/internal/check"
	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
	"example.com/agent-workbook/shared/term"
)

const (
	ctrlC  = 3
	ctrlD  = 4
	escape = 27
)

// A BookOpener opens the book at an exercise, and says where that is.
type BookOpener func(*course.Exercise) (string, error)

// listen delivers keys. The end of the input ends the keys and not the watch,
// which a script or an editor may run with no input at all.
func listen(in io.Reader) (keys <-chan byte, isRaw bool, restore func()) {
	restore = func() {}
	if file, ok := in.(*os.File); ok {
		if state, err := xterm.MakeRaw(int(file.Fd())); err == nil {
			isRaw, restore = true, func() { _ = xterm.Restore(int(file.Fd()), state) }
		}
	}
	pressed := make(chan byte, 64)
	go func() {
		var last byte = '\n'
		for buffer := make([]byte, 64); ; {
			n, err := in.Read(buffer)
			for _, key := range buffer[:n] {
				if key == escape {
					break // an arrow or a function key, whose last byte may be a letter
				}
				// From a pipe a key comes with a line end, which is not a second key.
				if isRaw || key != '\r' && (key != '\n' || last == '\n') {
					pressed <- key
				}
				if key != '\r' {
					last = key
				}
			}
			if err != nil {
				return
			}
		}
	}()
	return pressed, isRaw, restore
}

func (s *session) keyHelp() string {
	keys := []string{"b book", "h hint", "d diff", "c compare", "l list", "r run", "n next", "enter check", "q quit"}
	v := s.screen.view
	var text strings.Builder
	width := 0
	for _, key := range keys {
		name, action, _ := strings.Cut(key, " ")
		switch {
		case name == "c" && s.passed == nil:
			continue
		case v.Columns > 0 && width > 0 && width+2+len(key) > v.Columns:
			text.WriteString("\n")
			width = 0
		case width > 0:
			text.WriteString("  ")
			width += 2
		}
		text.WriteString(v.Bold(name) + " " + v.Dim(action))
		width += len(key)
	}
	return text.String()
}

func (s *session) press(ctx context.Context, key byte) {
	if !strings.ContainsRune("bhdclrn\r\n", rune(key)) {
		return
	}
	s.running.stop()
	standings, err := s.checker.Copy.Standings()
	if err != nil {
		s.err = err
		return
	}
	v, w := s.screen.view, s.checker.Copy
	e := cmp.Or(s.focus, s.passed, standings[len(standings)-1].Exercise)
	switch key {
	case 'b':
		text, err := s.openBook(e)
		s.show(panel, v.Prose(text), err)
	case 'h':
		s.screen.clear(panel)
		text, err := v.NextHint(w, e, "press h", "press d")
		s.show(hint, text, err)
	case 'd':
		text, err := v.Diff(w, e)
		s.show(panel, text, err)
	case 'c':
		// Before any pass, c must not give away the exercise in hand.
		if s.passed != nil {
			text, err := v.Diff(w, s.passed)
			s.show(panel, text, err)
		}
	case 'l':
		s.show(panel, v.List(w.Course.Lessons, standings, s.focus, false), nil)
	case 'r':
		s.runProgram(ctx, cmp.Or(s.finished, e.Lesson))
	case 'n':
		s.turnTo(cmp.Or(standings.After(e), s.focus))
		s.recheck(ctx)
	default:
		s.insist = true
		s.recheck(ctx)
	}
}

func (s *session) show(where slot, text string, err error) {
	if err != nil {
		text = s.screen.view.Red(s.screen.view.Prose(term.Safe(err.Error())))
	}
	s.screen.clear(where) // so that a pipe gets the same text again
	s.screen.set(where, text)
}

// maxProgramOutput bounds what a program may put on the screen.
const maxProgramOutput = 64 << 10

// runProgram shows a lesson's demonstration as it runs. A save or a key stops it.
func (s *session) runProgram(ctx context.Context, lesson *course.Lesson) {
	v := s.screen.view
	s.show(panel, v.Bold("go run ./"+lesson.Dir()), nil)
	s.screen.set(status, "Compiling the program.")
	s.start(ctx, &s.running, func(ctx context.Context, checker *check.Checker, post poster) error {
		program, err := checker.Build(ctx, lesson)
		if refused := (*gocmd.BuildError)(nil); errors.As(err, &refused) {
			post(func() { s.screen.add(panel, checker.ExplainBuild(refused.Output, "", v)) })
			return nil
		}
		if err != nil {
			return err
		}
		post(func() {
			s.screen.extend(panel, "\n")
			s.screen.set(status, "The program is running. Press enter to stop it.")
		})
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		output := &feed{stop: stop, show: func(text string) { post(func() { s.screen.extend(panel, text) }) }}
		cmd := gocmd.Command(ctx, checker.Copy.Dir, program)
		cmd.Stdout = term.NewWriter(output)
		cmd.Stderr = cmd.Stdout
		err = cmd.Run()
		if output.size > maxProgramOutput {
			err = fmt.Errorf("stopped after %d KiB of output; ./workbook run %d has no limit", maxProgramOutput>>10, lesson.Number)
		}
		if err != nil {
			post(func() { s.screen.add(panel, v.Red(v.Prose(err.Error()))) })
		}
		return nil
	})
}

// A feed passes a program's output to the screen, up to the limit.
type feed struct {
	show func(string)
	stop func()
	size int
}

func (f *feed) Write(data []byte) (int, error) {
	if f.size += len(data); f.size > maxProgramOutput {
		f.stop()
	} else {
		f.show(string(data))
	}
	return len(data), nil
}
