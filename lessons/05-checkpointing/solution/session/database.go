package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/program"
)

// ErrNotAFile means that -db names a server. It does not quote the name, which
// may hold a password.
var ErrNotAFile = errkind.New(errkind.Config,
	"-db is a URL or a connection string, but this program takes a SQLite file, such as threads.db; Postgres comes in lesson 15")

// serverName matches URLs, connection strings and USER:PASSWORD@HOST, even mistyped.
// One letter before a colon is a Windows drive.
var serverName = regexp.MustCompile(`(?i)\w\w://|^\s*postgres(ql)?(:|//)|\b(host|dbname|password)\s*=|^[^:/\\]{2,}:.*@`)

// WithStoreFor is WithStore for s.DB. But -show and -resume only look at what is
// there, so for them a missing file is reported and counts as empty. It is not made.
func WithStoreFor(ctx context.Context, s *program.Session, use func(store.Store) error) error {
	onlyLooks := s.Resume || len(s.Args) == 0 && !s.Interactive && !s.Demo
	if onlyLooks && s.DB != "" && !serverName.MatchString(s.DB) {
		if _, err := os.Stat(s.DB); errors.Is(err, os.ErrNotExist) {
			fmt.Fprintf(s.Err, "%s does not exist, so it holds no thread: check -db\n", s.DB)
			return use(new(store.Memory))
		}
	}
	return WithStore(ctx, s.DB, use)
}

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
