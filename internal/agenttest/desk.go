package agenttest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/term"
)

// A Desk is the folder that a program runs in, and the record of its runs.
type Desk struct {
	// Dir is the program's current folder. Its parent belongs to the test too.
	Dir string
	// Dialect is the provider that the mock imitates in the next run.
	Dialect string

	x        *exercisetest.T
	key      string
	model    string
	replay   []string
	requests int
	latest   *Program
}

// NewDesk returns an empty folder that lasts as long as the test.
func NewDesk(x *exercisetest.T) *Desk {
	d := &Desk{
		Dir:   filepath.Join(x.TempDir(), "desk"),
		key:   fmt.Sprintf("test-key-%06d", x.IntN(1e6)),
		x:     x,
		model: "model-" + x.Word(),
	}
	d.must(os.Mkdir(d.Dir, 0o755))
	return d
}

// Write makes a file, and any folder that it needs.
func (d *Desk) Write(name, text string) {
	path := filepath.Join(d.Dir, name)
	d.must(os.MkdirAll(filepath.Dir(path), 0o755))
	d.must(os.WriteFile(path, []byte(text), 0o644))
	d.Note("file", "%s holds %s", name, quote(text))
}

// Holds fails with the sentence unless the file holds exactly these lines. A
// missing file holds none.
func (d *Desk) Holds(name string, lines []string, sentence string) {
	data, err := os.ReadFile(filepath.Join(d.Dir, name))
	if !errors.Is(err, fs.ErrNotExist) {
		d.must(err)
	}
	var want strings.Builder
	for _, line := range lines {
		want.WriteString(line + "\n")
	}
	if string(data) != want.String() {
		d.Mismatch(name+" holds "+quote(want.String()), name+" holds "+quote(string(data)), sentence)
	}
}

// Move carries the program's own folder, .agent, to a new place, so that the
// next run finds nothing that was kept anywhere else.
func (d *Desk) Move() {
	moved := filepath.Join(d.x.TempDir(), "desk")
	d.must(os.Mkdir(moved, 0o755))
	err := os.Rename(filepath.Join(d.Dir, ".agent"), filepath.Join(moved, ".agent"))
	if errors.Is(err, fs.ErrNotExist) {
		d.Failf("Your program has no folder named .agent in its current folder, so it has kept nothing there.")
	}
	d.must(err)
	d.Dir = moved
	d.Note("the test", "moves .agent to an empty folder, and runs your program there from now on")
}

// KeptNoKey fails if a file in the folder holds the API key.
func (d *Desk) KeptNoKey() {
	folder := os.DirFS(d.Dir)
	d.must(fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		if strings.Contains(string(data), d.key) {
			d.Failf("Your program wrote the API key to %s. People copy and share such files, so keep the key out of them.", name)
		}
		return err
	}))
}

// Note adds a move to the replay.
func (d *Desk) Note(label, format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		d.replay = append(d.replay, term.Pad(label, 11)+term.Clip(line, 120))
		label = ""
	}
}

// Failf stops the test, and shows the replay.
func (d *Desk) Failf(format string, args ...any) {
	d.showReplay()
	d.x.Fatalf(format, args...)
}

// Mismatch stops the test, and shows the replay, a want and a got.
func (d *Desk) Mismatch(want, got, sentence string) {
	d.showReplay()
	d.x.Mismatch(want, got, sentence)
}

func (d *Desk) showReplay() {
	if d.latest != nil {
		d.latest.stop()
	}
	d.x.Given("%s", strings.Join(d.replay, "\n"))
}

func (d *Desk) must(err error) {
	if err != nil {
		d.x.Fatalf("The test could not do its own work, which is no fault of your program: %v", err)
	}
}

func quote(text string) string { return fmt.Sprintf("%q", term.Clip(text, 80)) }
