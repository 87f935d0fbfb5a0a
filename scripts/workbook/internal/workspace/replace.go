package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
)

// Replace writes files of the copy, after backing up each one that would
// change. It returns the backup's folder, or "" if nothing needed one. The
// reason, such as "skip", goes into the folder's name.
func (w *Copy) Replace(reason string, tree course.Tree) (backup string, err error) {
	defer w.lock()()
	var changed, atRisk []string
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		switch data, err := w.Read(name); {
		case errors.Is(err, fs.ErrNotExist):
			changed = append(changed, name)
		case err != nil || !bytes.Equal(data, tree[name]):
			changed, atRisk = append(changed, name), append(atRisk, name)
		}
	}
	if backup, err = w.backUp(reason, atRisk); err != nil {
		return "", err
	}
	for _, name := range changed {
		if err := files.Write(w.Path(name), tree[name], 0o644); err != nil {
			return backup, err
		}
	}
	return backup, nil
}

// backUp copies files into a new folder, and returns its path in the copy.
func (w *Copy) backUp(reason string, names []string) (string, error) {
	if len(names) == 0 {
		return "", nil
	}
	dir, err := w.newBackupDir(reason)
	made := err == nil
	for _, name := range names {
		if err == nil {
			err = copyDurably(w.Path(name), w.Path(dir+"/"+name))
		}
	}
	if err != nil {
		if made {
			_ = os.RemoveAll(w.Path(dir)) // a partial backup would pass for the newest whole one
		}
		return "", fmt.Errorf("could not make a backup, so nothing was changed: %w", err)
	}
	return dir, nil
}

func (w *Copy) newBackupDir(reason string) (string, error) {
	if err := os.MkdirAll(w.Path(backupDir), 0o755); err != nil {
		return "", err
	}
	base := fmt.Sprintf("%s/%s-%s", backupDir, time.Now().Format("20060102-150405"), reason)
	for dir, n := base, 2; ; dir, n = fmt.Sprintf("%s-%d", base, n), n+1 {
		// Mkdir fails on a name that is taken, so no backup replaces another.
		if err := os.Mkdir(w.Path(dir), 0o755); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// copyDurably returns once the copy is on disk, since the original goes next.
func copyDurably(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	file, err := os.Create(to + ".partial")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), to)
}
