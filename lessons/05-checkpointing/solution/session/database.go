package session

import (
	"context"
	"errors"
	"regexp"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/errkind"
)

// ErrNotAFile means that -db names a server. It does not quote the name, which
// may hold a password.
var ErrNotAFile = errkind.New("config",
	"-db is a URL or a connection string, but this program takes a SQLite file, such as threads.db; Postgres comes in lesson 15")

var serverName = regexp.MustCompile(`(?i)^\s*(\w[\w+.-]+://|postgres(ql)?:)|(^|\s)(host|dbname|password)\s*=`)

// WithStore opens the store that db names, calls use, and closes the store. An
// empty db is a new *store.Memory, and any other is a *sqlite.Store.
func WithStore(ctx context.Context, db string, use func(store.Store) error) (err error) {
	if db == "" {
		return use(new(store.Memory))
	}
	if serverName.MatchString(db) {
		return ErrNotAFile
	}
	file, err := sqlite.Open(ctx, db)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	return use(file)
}
