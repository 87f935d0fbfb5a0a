package term

import (
	"io"
	"os"

	"golang.org/x/term"
)

// IsTerminal reports whether w is a terminal, and not a file or a pipe.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Columns returns the width of the terminal w, or 80 if w is not one.
func Columns(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
			return columns
		}
	}
	return 80
}

// A Palette colours text if it is true, and leaves text alone if it is false.
// Colours are escape sequences, so apply [Safe] first and colour afterwards.
type Palette bool

// Colours returns the palette for w. It is on if w is a terminal, unless
// NO_COLOR is set or TERM is "dumb".
func Colours(w io.Writer) Palette {
	return Palette(IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

// Bold marks what to read first.
func (p Palette) Bold(s string) string { return p.paint("1", s) }

// Dim marks what can be skipped.
func (p Palette) Dim(s string) string { return p.paint("2", s) }

// Red marks a failure.
func (p Palette) Red(s string) string { return p.paint("31", s) }

// Green marks a success.
func (p Palette) Green(s string) string { return p.paint("32", s) }

// Yellow marks a warning.
func (p Palette) Yellow(s string) string { return p.paint("33", s) }

// Cyan marks a command or a path.
func (p Palette) Cyan(s string) string { return p.paint("36", s) }

func (p Palette) paint(code, s string) string {
	if !p || s == "" {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}
