package workspace

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
)

//go:embed readme.txt
var readme []byte

// ownFiles are the files of a copy that do not come from the repository.
func ownFiles() course.Tree {
	return course.Tree{
		"README.md":      files.Normalize(readme),
		".gitignore":     []byte("/workbook\n/workbook.exe\n/.workbook/bin/\n/.workbook/lock\n/desk-*/\n*.db\n*.db-shm\n*.db-wal\n*.test\n"),
		".gitattributes": []byte("* text=auto eol=lf\n"),
	}
}

// ErrOccupied means that a folder cannot take a new copy.
var ErrOccupied = errors.New("holds other files")

// Start makes a copy in dir, an absolute path to a new or empty folder. It
// puts the program at the path tool there too, unless that is "".
func Start(dir string, c *course.Course, tool string, warn func(string)) (*Copy, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot make a copy in %s: %w", dir, err)
	}
	for _, entry := range entries {
		if entry.Name() != ".DS_Store" && entry.Name() != stateDir {
			return nil, fmt.Errorf("%s %w, such as %s. Name a new or empty folder", dir, ErrOccupied, entry.Name())
		}
	}
	// An empty manifest comes first, so that a start that is cut off leaves a
	// copy that Update can finish.
	w := &Copy{Dir: dir, Course: c, Warn: warn, manifest: manifest{Format: format, Starting: true}}
	if err := w.save(manifestFile, w.manifest); err != nil {
		return nil, fmt.Errorf("cannot make a copy in %s: %w", dir, err)
	}
	if _, err := w.Update(tool); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *Copy) initGit() {
	if _, err := exec.LookPath("git"); err == nil {
		if output, err := exec.Command("git", "init", "--quiet", w.Dir).CombinedOutput(); err != nil {
			w.Warn(fmt.Sprintf("git init failed, which the course can do without: %s", output))
		}
	}
}

// shieldFromWorkspace gives the copy a go.work of its own if a folder above has
// one, under which plain go test would refuse the copy's packages.
func (w *Copy) shieldFromWorkspace() error {
	if dir, ok := files.Above(w.Dir, "go.work"); !ok || dir == w.Dir {
		return nil
	}
	text := fmt.Sprintf("// This hides the go.work in a folder above, which does not list this module.\ngo %s\n\nuse .\n", w.Course.Go)
	return files.Write(w.Path("go.work"), []byte(text), 0o644)
}

// installTool copies the running program in, so that nothing depends on PATH.
func (w *Copy) installTool(tool string) error {
	if tool == "" {
		return nil
	}
	target := w.Path("workbook" + gocmd.ExeSuffix)
	from, err := os.Stat(tool)
	if err != nil {
		return err
	}
	if to, err := os.Stat(target); err == nil && os.SameFile(from, to) {
		return nil
	}
	program, err := os.ReadFile(filepath.Clean(tool))
	if err != nil {
		return err
	}
	// Windows refuses to replace a program that watch is running, but lets it be moved.
	if runtime.GOOS == "windows" && os.MkdirAll(w.ProgramDir(), 0o755) == nil {
		_ = os.Rename(target, filepath.Join(w.ProgramDir(), fmt.Sprintf("workbook-%d.old", os.Getpid()))) // Write reports what matters
	}
	return files.Write(target, program, 0o755)
}
