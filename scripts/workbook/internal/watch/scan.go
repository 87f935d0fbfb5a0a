package watch

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/workspace"
)

// A snapshot maps each watched file to a mark that changes when the file does.
type snapshot map[string]string

// scan marks an exercise's file by its content, because a size and a time can
// both survive a save. For the many other Go files those two are enough.
func scan(w *workspace.Copy) snapshot {
	marks := snapshot{}
	mark := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || strings.HasPrefix(entry.Name(), ".") || path.Ext(name) != ".go" && name != "go.mod" {
			return nil //nolint:nilerr // a file in the middle of a save shows up in the next scan
		}
		if info, err := entry.Info(); err == nil {
			marks[name] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
		return nil
	}
	for _, root := range []string{"lessons", "shared", "internal", "go.mod"} {
		_ = fs.WalkDir(os.DirFS(w.Dir), root, mark) // mark returns no error
	}
	for _, e := range w.Course.Exercises() {
		if data, err := w.Read(e.File); err == nil {
			marks[e.File] = files.Hash(data)
		}
	}
	return marks
}

// differences names the files that were added, changed or removed.
func (old snapshot) differences(now snapshot) []string {
	var names []string
	for name, mark := range now {
		if old[name] != mark {
			names = append(names, name)
		}
	}
	for name := range old {
		if _, ok := now[name]; !ok {
			names = append(names, name)
		}
	}
	return names
}
