package watch

import (
	"io"
	"os"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/view"
)

// A slot is one part of the screen. They are drawn in this order, so what the
// learner needs most stays in sight when the rest scrolls off the top.
type slot int

const (
	news   slot = iota // what has just passed
	result             // why the exercise in focus has not
	blame
	hint
	panel // a diff, the list or a program's output
	footer
	status // what is being waited for
	slots
)

// A screen redraws a terminal whenever a slot changes. Anything else, such as
// a pipe, gets each change once, and no escape sequence.
type screen struct {
	out     io.Writer
	view    view.View
	redraws bool
	isRaw   bool // a raw terminal does not return to the margin by itself
	text    [slots]string
	drawn   string
}

func newScreen(out io.Writer, isRaw bool) *screen {
	v := view.For(out)
	return &screen{out: out, view: v, isRaw: isRaw, redraws: v.Columns > 0 && os.Getenv("TERM") != "dumb"}
}

func (s *screen) set(where slot, text string) {
	if text != s.text[where] && text != "" && !s.redraws {
		s.write("\n" + strings.TrimRight(text, "\n") + "\n")
	}
	s.text[where] = text
}

// add puts a line under a slot's text.
func (s *screen) add(where slot, line string) {
	switch {
	case line == "":
	case s.text[where] == "":
		s.set(where, line)
	case s.redraws:
		s.text[where] = strings.TrimRight(s.text[where], "\n") + "\n" + line
	default:
		s.extend(where, line+"\n")
	}
}

// extend puts text straight after a slot's.
func (s *screen) extend(where slot, text string) {
	if !s.redraws {
		s.write(text)
	}
	s.text[where] += text
}

func (s *screen) clear(which ...slot) {
	for _, where := range which {
		s.text[where] = ""
	}
}

func (s *screen) draw() {
	if !s.redraws {
		return
	}
	s.view = view.For(s.out) // the window may have a new width
	var parts []string
	for _, text := range s.text[:status] {
		if text != "" {
			parts = append(parts, strings.TrimRight(text, "\n"))
		}
	}
	frame := strings.Join(parts, "\n\n") + "\n" + s.view.Dim(s.view.Prose(s.text[status]))
	if frame != s.drawn {
		// Home, then erase below: unlike a full clear, this leaves the scrollback alone.
		s.write("\x1b[H\x1b[J" + frame)
		s.drawn = frame
	}
}

// close leaves the last frame, with room for the shell's prompt.
func (s *screen) close() {
	s.clear(status)
	s.draw()
}

func (s *screen) write(text string) {
	// Raw mode belongs to the terminal, so it also affects what reaches it through a pipe.
	if s.isRaw {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	_, _ = io.WriteString(s.out, text) // with nobody reading, there is nobody to tell
}
