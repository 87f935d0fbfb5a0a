package pgtest

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
)

var errNotInstalled = errors.New("this needs PostgreSQL. Install it (sudo apt-get install postgresql, " +
	"or brew install postgresql@17), or set DATABASE_URL to a database that tests may use")

// folders is where installers put the server's programs without adding them to PATH.
var folders = []string{
	"/usr/lib/postgresql/*/bin",         // Debian and Ubuntu
	"/opt/homebrew/opt/postgresql*/bin", // Homebrew on Apple silicon
	"/usr/local/opt/postgresql*/bin",    // and on Intel
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
	"/usr/pgsql-*/bin",
	`C:\Program Files\PostgreSQL\*\bin`,
}

// findPrograms returns a folder that has initdb, pg_ctl and the server itself.
// A package of client programs may have only the first two.
func findPrograms() (string, error) {
	var candidates []string
	if path, err := exec.LookPath("initdb"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			candidates = append(candidates, filepath.Dir(path))
		}
	}
	for _, pattern := range folders {
		found, _ := filepath.Glob(pattern) // the patterns are well formed
		slices.Reverse(found)              // the highest version first
		candidates = append(candidates, found...)
	}
	for _, folder := range candidates {
		missing := slices.ContainsFunc([]string{"initdb", "pg_ctl", "postgres"}, func(name string) bool {
			_, err := exec.LookPath(filepath.Join(folder, name))
			return err != nil
		})
		if !missing {
			return folder, nil
		}
	}
	return "", errNotInstalled
}
