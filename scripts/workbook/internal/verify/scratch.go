package verify

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
)

// mirror makes dir hold tree and nothing else, touching only what differs.
func mirror(dir string, tree course.Tree) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, wanted := tree[name]; err != nil || wanted || entry.IsDir() {
			return err
		}
		return os.Remove(filepath.Join(dir, name))
	})
	if err != nil {
		return err
	}
	for name, data := range tree {
		file := filepath.Join(dir, name)
		if old, err := os.ReadFile(file); err == nil && bytes.Equal(old, data) {
			continue
		}
		if err := files.Write(file, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// A memory knows which runs have held before, as empty files named by a hash
// of all that a run reads. Go's own test cache cannot help: it keeps passes
// only, and most of these runs must fail.
type memory struct {
	dir    string
	course *course.Course
	solved course.Tree
}

// key names a claim about the tests of a package under an overlay.
func (m *memory) key(claim, pkg string, overlay gocmd.Overlay) string {
	needs := m.course.Needs(pkg)
	lesson := strings.Join(strings.SplitN(pkg, "/", 3)[:2], "/")
	sum := sha256.New()
	fmt.Fprintln(sum, runtime.Version(), claim, pkg)
	for _, name := range slices.Sorted(maps.Keys(m.solved)) {
		read := name == "go.mod" || strings.HasPrefix(name, lesson+"/testdata/")
		for dir := path.Dir(name); !read && dir != "."; dir = path.Dir(dir) {
			read = needs[dir]
		}
		if data, replaced := overlay[name]; read && replaced {
			fmt.Fprintln(sum, name, files.Hash(data))
		} else if read {
			fmt.Fprintln(sum, name, files.Hash(m.solved[name]))
		}
	}
	return filepath.Join(m.dir, fmt.Sprintf("%.16x", sum.Sum(nil)))
}

func (m *memory) held(key string) bool {
	_, err := os.Stat(key)
	return err == nil
}

func (m *memory) remember(key string) error { return files.Write(key, nil, 0o644) }
