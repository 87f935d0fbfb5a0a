package sqlite_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func ours(t *testing.T, then string) []byte {
	t.Helper()
	path := newPath(t)
	s := open(t, path)
	require.NoError(t, s.Append(t.Context(), "a", store.Record{Seq: 1, Data: []byte(strings.Repeat("sun ", 5000))}))
	exec(t, s, then)
	require.NoError(t, s.Close())
	return read(t, path)
}

func theirs(t *testing.T, statements string) []byte {
	t.Helper()
	path := newPath(t)
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), statements)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	return read(t, path)
}

func names(t *testing.T, dir string) (all []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		all = append(all, entry.Name())
	}
	return all
}

func TestRefusedFilesAreNamedAndUntouched(t *testing.T) {
	whole := ours(t, "SELECT 1")
	for name, c := range map[string]struct {
		content []byte
		want    error
	}{
		"text":                  {[]byte(strings.Repeat("my notes\n", 900)), sqlite.ErrNotOurs},
		"one byte":              {[]byte("\n"), sqlite.ErrNotOurs},
		"zeros":                 {make([]byte, 8192), sqlite.ErrNotOurs},
		"foreign":               {theirs(t, "CREATE TABLE records (title)"), sqlite.ErrNotOurs},
		"foreign in WAL mode":   {theirs(t, "PRAGMA journal_mode = WAL; CREATE TABLE t (a)"), sqlite.ErrNotOurs},
		"foreign with no table": {theirs(t, "PRAGMA user_version = 1"), sqlite.ErrNotOurs},
		"newer":                 {ours(t, fmt.Sprint("PRAGMA user_version = ", sqlite.Format+1)), sqlite.ErrNewerFormat},
		"cut before our mark":   {whole[:50], sqlite.ErrNotOurs},
		"cut after the header":  {whole[:100], sqlite.ErrDamaged},
		"cut after one page":    {whole[:4096], sqlite.ErrDamaged},
		"one page short":        {whole[:len(whole)-4096], sqlite.ErrDamaged},
		"one byte short":        {whole[:len(whole)-1], sqlite.ErrDamaged},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			require.NoError(t, os.WriteFile(path, c.content, 0o600))
			_, err := sqlite.Open(t.Context(), path)
			require.ErrorIs(t, err, c.want)
			require.ErrorContains(t, err, path)
			assert.Equal(t, c.content, read(t, path))
			assert.Equal(t, []string{"threads.db"}, names(t, filepath.Dir(path)))
		})
	}
}

func TestPathsThatNameNoFile(t *testing.T) {
	dir := t.TempDir()
	_, err := sqlite.Open(t.Context(), dir)
	require.ErrorIs(t, err, sqlite.ErrNotOurs)
	_, err = sqlite.Open(t.Context(), filepath.Join(dir, "missing", "t.db"))
	require.ErrorContains(t, err, "make the folder first")
	assert.Empty(t, names(t, dir))
}

func TestAnEmptyFileBecomesADatabase(t *testing.T) {
	path := newPath(t)
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, open(t, path).Append(t.Context(), "a", store.Record{Seq: 1}))
}

func TestOddNamesAreJustNames(t *testing.T) {
	odd := []string{"my threads.db", "a#b.db", "100%.db", "a%20b.db", "天気 & it's.db"}
	if runtime.GOOS != "windows" { // which has no such names
		odd = append(odd, "a?mode=memory", ":memory:", "file:x.db")
	}
	for _, name := range odd {
		t.Chdir(t.TempDir())
		s := open(t, name)
		require.NoError(t, s.Append(t.Context(), "a", store.Record{Seq: 1}))
		require.NoError(t, s.Close())
		assert.Equal(t, []string{name}, names(t, "."))
		require.ErrorIs(t, open(t, name).Append(t.Context(), "a", store.Record{Seq: 1}), store.ErrConflict, name)
	}
}
