// Package files reads and writes a learner's files without losing or
// misreading them.
package files

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Normalize removes what an editor may add unasked: a byte order mark and the
// carriage returns of Windows line ends.
func Normalize(data []byte) []byte {
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// Hash identifies a file's content, line ends and byte order mark aside.
func Hash(data []byte) string {
	sum := sha256.Sum256(Normalize(data))
	return hex.EncodeToString(sum[:12])
}

// Lines splits text into lines. A final line end starts no further line.
func Lines(data []byte) []string {
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(Normalize(data)), "\n"), "\n")
}

// Write replaces the file at name in one step, so that a crash leaves the old
// content or the new and never a part. It makes the folders on the way.
func Write(name string, data []byte, mode fs.FileMode) error {
	dir := filepath.Dir(name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// The go command ignores names that start with a dot.
	temp, err := os.CreateTemp(dir, ".writing-*")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Close(), os.Chmod(temp.Name(), mode)); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// Above returns the nearest folder, dir itself included, that holds name.
func Above(dir, name string) (string, bool) {
	for {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}
