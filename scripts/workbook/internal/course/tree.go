package course

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/files"
)

// CopyModule is the module path of a learner's copy. With the repository's
// path, an editor would resolve imports to the reference and nobody would notice.
const CopyModule = "mywork"

// roots are the parts of the repository that a copy is made from.
var roots = []string{"lessons", "docs", "shared", "internal", "scripts/conformance", "go.mod", "go.sum"}

// A Tree maps slash-separated paths to the content of files.
type Tree map[string][]byte

// CopyPath says where a file or folder of the repository stands in a copy, and
// whether it is there at all.
func CopyPath(name string) (string, bool) {
	parts := strings.Split(name, "/")
	isTest := strings.HasSuffix(name, "_test.go")
	switch {
	case !slices.ContainsFunc(roots, func(root string) bool { return name == root || strings.HasPrefix(name, root+"/") }),
		strings.HasPrefix(path.Base(name), "."),
		strings.HasSuffix(name, "_ref_test.go"),
		strings.Contains(name, "/testdata/fuzz/"),
		slices.Contains(parts, "_steps"),
		(parts[0] == "shared" || parts[0] == "internal") && (isTest || slices.Contains(parts, "testdata")):
		return name, false
	case parts[0] != "lessons" || len(parts) < 3:
		return name, true
	case parts[2] == "solution" || parts[2] == "_starter":
		return path.Join(slices.Delete(parts, 2, 3)...), true
	}
	isMistake := len(parts) > 3 && parts[2] == "testdata" && parts[3] == "mistakes"
	return name, !isTest && !isMistake
}

// walk visits each file that a copy may be made from, in a fixed order.
func (c *Course) walk(visit func(name string) error) error {
	for _, root := range roots {
		err := fs.WalkDir(c.FS, root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case name == root && errors.Is(err, fs.ErrNotExist):
				return nil
			case err != nil:
				return err
			case entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
				return fs.SkipDir
			case !entry.Type().IsRegular():
				return nil
			}
			if _, ok := CopyPath(name); !ok {
				return nil
			}
			return visit(name)
		})
		if err != nil {
			return fmt.Errorf("read the course: %w", err)
		}
	}
	return nil
}

func (c *Course) sources() (map[string]string, error) {
	sources := map[string]string{}
	err := c.walk(func(name string) error {
		if target, _ := CopyPath(name); !strings.Contains(name, "/_starter/") {
			sources[target] = name
		}
		return nil
	})
	return sources, err
}

// Solved returns a copy in which every exercise holds its reference.
func (c *Course) Solved() (Tree, error) {
	sources, err := c.Sources()
	if err != nil {
		return nil, err
	}
	tree := Tree{}
	for target, source := range sources {
		if tree[target], err = c.Render(source); err != nil {
			return nil, err
		}
	}
	return tree, nil
}

// Fresh returns the copy that a learner starts from.
func (c *Course) Fresh() (Tree, error) {
	tree, err := c.Solved()
	if err != nil {
		return nil, err
	}
	for _, e := range c.Exercises() {
		if e.Track == Deeper || e.StepBefore != nil {
			continue
		}
		if tree[e.File], err = c.Render(e.Starter); err != nil {
			return nil, err
		}
	}
	return tree, nil
}

// A Version identifies a course. Releases are ordered; the hash tells apart
// two courses of one release.
type Version struct {
	Release int    `json:"release"`
	Hash    string `json:"hash"`
}

func (v Version) String() string { return fmt.Sprintf("%d+%s", v.Release, v.Hash) }

func (c *Course) version(release int) (Version, error) {
	var listing []byte
	err := c.walk(func(name string) error {
		data, err := fs.ReadFile(c.FS, name)
		listing = fmt.Appendf(listing, "%s %s\n", files.Hash(data), name)
		return err
	})
	return Version{Release: release, Hash: fmt.Sprintf("%.6x", sha256.Sum256(listing))}, err
}
