package verify

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
	"example.com/agent-workbook/shared/term"
)

const (
	commandTimeout = time.Minute
	commandOutput  = 1 << 20
	errorColumns   = 100
)

// A command is one "$ " line of a console block, with the output after it.
type command struct {
	line   int
	text   string
	indent string
	want   []string
}

func (v *verifier) commands(p *page) []command {
	var commands []command
	for _, block := range p.checkedBlocks() {
		if block.Language != "console" || strings.HasPrefix(block.Marker, "excerpt:") {
			continue
		}
		if len(block.Body) == 0 || !strings.HasPrefix(block.Body[0], "$ ") {
			v.fault(p.name, block.Line, "a console block starts with a command, after \"$ \"")
			continue
		}
		for i, line := range block.Body {
			if text, ok := strings.CutPrefix(line, "$ "); ok {
				commands = append(commands, command{line: block.Line + 1 + i, text: text, indent: block.Indent})
			} else {
				last := &commands[len(commands)-1]
				last.want = append(last.want, line)
			}
		}
	}
	return commands
}

// checkConsole runs a page's commands in order, in a solved copy of their own.
func (v *verifier) checkConsole(ctx context.Context, p *page) error {
	commands := v.commands(p)
	if len(commands) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp("", "workbook-page-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := mirror(dir, v.solved); err != nil {
		return err
	}
	var fixes []command
	for _, c := range commands {
		v.tally(func(s *Summary) { s.Commands++ })
		output, err := v.execute(ctx, dir, c.text)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			v.fault(p.name, c.line, "%v", err)
			continue
		}
		want, got := trimEnds(c.want), trimEnds(wrapErrors(files.Lines(output)))
		reached, ok := match(want, got, "...")
		switch {
		case ok:
		case v.Fix != nil:
			fixes = append(fixes, command{line: c.line, indent: c.indent, want: got})
			v.note("%s:%d: rewrote the output of %s", p.name, c.line, c.text)
		default:
			v.fault(p.name, c.line+min(reached+1, len(want)), "the output differs from a real run here; verify --fix rewrites it\n$ %s\n%s", c.text, clip(strings.Join(got, "\n")))
		}
	}
	if len(fixes) == 0 {
		return nil
	}
	if now, err := fs.ReadFile(v.course.FS, p.name); err != nil || !slices.Equal(files.Lines(now), p.Lines) {
		v.fault(p.name, 0, "the page changed while its commands ran, so it was not rewritten; run verify --fix again")
		return nil //nolint:nilerr // reported as a fault
	}
	return v.Fix(p.name, rewriteOutput(p.Lines, commands, fixes))
}

func rewriteOutput(lines []string, commands, fixes []command) []byte {
	lines = slices.Clone(lines)
	for _, fix := range slices.Backward(fixes) {
		old := commands[slices.IndexFunc(commands, func(c command) bool { return c.line == fix.line })].want
		var output []string
		for _, line := range fix.want {
			output = append(output, strings.TrimRight(fix.indent+line, " \t"))
		}
		// Blank lines before the next command are the author's.
		lines = slices.Replace(lines, fix.line, fix.line+len(trimEnds(old)), output...)
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}

// wrapErrors breaks long error lines as a terminal would. Programs keep each on
// one line for scripts, but a page would show it with a scroll bar.
func wrapErrors(lines []string) []string {
	var wrapped []string
	for _, line := range lines {
		if strings.HasPrefix(line, "error: ") {
			line = term.Wrap(line, errorColumns)
		}
		wrapped = append(wrapped, strings.Split(line, "\n")...)
	}
	return wrapped
}

// trimEnds drops what a page cannot show: spaces at the end of a line, and
// blank lines at the end.
func trimEnds(lines []string) []string {
	var trimmed []string
	for _, line := range lines {
		trimmed = append(trimmed, strings.TrimRight(line, " \t"))
	}
	for len(trimmed) > 0 && trimmed[len(trimmed)-1] == "" {
		trimmed = trimmed[:len(trimmed)-1]
	}
	return trimmed
}

// execute returns what a command prints in dir.
func (v *verifier) execute(ctx context.Context, dir, text string) ([]byte, error) {
	words, err := splitWords(text)
	switch {
	case err != nil:
		return nil, err
	case len(words) == 2 && words[0] == "cat" && filepath.IsLocal(words[1]):
		data, err := os.ReadFile(filepath.Join(dir, words[1]))
		if err != nil {
			return nil, fmt.Errorf("a copy holds no file %s at this point of the page", words[1])
		}
		return data, nil
	case len(words) < 3 || words[0] != "go" || words[1] != "run" || !strings.HasPrefix(words[2], "./lessons/"):
		return nil, errors.New("a console block can run go run ./lessons/NN-name ARGS and cat FILE; put other commands in an sh block")
	}
	program, err := v.program(ctx, path.Clean(words[2]))
	if err != nil {
		return nil, fmt.Errorf("%s does not build in a solved copy\n%s", words[2], clip(err.Error()))
	}
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	output := &boundedBuffer{full: cancel}
	cmd := gocmd.Command(ctx, dir, program, words[3:]...)
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "OPENAI_") }), "NO_COLOR=1")
	cmd.Stdout, cmd.Stderr = output, output
	err = cmd.Run()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("the command did not end within a minute, or printed over 1 MiB; put a server's command in an sh block")
	case errors.As(err, &exit):
		return fmt.Appendf(output.data, "%v\n", exit), nil // as go run does
	}
	return output.data, err
}

// program builds a lesson's program, once for all pages.
func (v *verifier) program(ctx context.Context, pkg string) (string, error) {
	v.mu.Lock()
	build, ok := v.programs[pkg]
	if !ok {
		build = sync.OnceValues(func() (string, error) { return v.module.Build(ctx, pkg, filepath.Join(v.Scratch, "bin")) })
		v.programs[pkg] = build
	}
	v.mu.Unlock()
	return build()
}

type boundedBuffer struct {
	data []byte
	full func()
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if len(b.data) > commandOutput {
		b.full()
	} else {
		b.data = append(b.data, data...)
	}
	return len(data), nil
}
