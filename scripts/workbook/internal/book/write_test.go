package book

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
)

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	require.NoError(t, files.Write(filepath.Join(dir, name), []byte(text), 0o644))
}

func read(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return string(data)
}

func TestWriteReplacesAndRemovesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "CNAME", "mine")
	require.NoError(t, Write(dir, course.Tree{"index.html": []byte("one"), "a/old.html": []byte("old"), "edited.html": []byte("old")}))
	put(t, dir, "edited.html", "mine")
	put(t, dir, "a/added.html", "mine")

	require.NoError(t, Write(dir, course.Tree{"index.html": []byte("two")}))
	assert.Equal(t, "two", read(dir, "index.html"))
	assert.NoFileExists(t, filepath.Join(dir, "a/old.html"))
	for _, name := range []string{"CNAME", "edited.html", "a/added.html"} {
		assert.Equal(t, "mine", read(dir, name), name)
	}
}

func TestWriteWritesNothingIfAFileIsInTheWay(t *testing.T) {
	site := course.Tree{"a.html": []byte("new"), "docs/z.html": []byte("new")}
	for name, inTheWay := range map[string]string{"a page": "docs/z.html", "a file for a folder": "docs", "a folder for a file": "docs/z.html/x", "the record": recordFile} {
		dir := t.TempDir()
		put(t, dir, inTheWay, "mine")
		assert.Error(t, Write(dir, site), name)
		assert.Equal(t, "mine", read(dir, inTheWay), name)
		assert.NoFileExists(t, filepath.Join(dir, "a.html"), name)
	}

	dir := t.TempDir()
	require.NoError(t, Write(dir, site))
	put(t, dir, "a.html", "mine")
	assert.ErrorContains(t, Write(dir, site), "a.html is in the way")
	assert.Equal(t, "mine", read(dir, "a.html"))
}

func TestWriteReadsFormat1(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, recordFile, read("testdata", "format1.json"))
	put(t, dir, "old.html", "old")
	require.NoError(t, Write(dir, course.Tree{"old.html": []byte("new")}))
	assert.Equal(t, "new", read(dir, "old.html"))
}
