package stores_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/15-postgres/solution/postgres"
	"example.com/agent-workbook/scripts/conformance"
	"example.com/agent-workbook/shared/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestThreadsOnSQLite(t *testing.T) {
	s, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "threads.db"))
	require.NoError(t, err)
	defer s.Close()
	replayThreads(t, s)
}

func TestThreadsOnPostgres(t *testing.T) {
	db, err := postgres.Open(t.Context(), pgtest.URL(t))
	require.NoError(t, err)
	defer db.Close()
	replayThreads(t, db)
}

func replayThreads(t *testing.T, s store.Store) {
	cases, lesson, err := conformance.FromEnv()
	require.NoError(t, err)
	for _, c := range cases {
		if c.Kind == "thread" || c.Agent.Checkpointer {
			t.Run(c.Name, func(t *testing.T) {
				require.NoError(t, conformance.Replay(t.Context(), c, lesson, prefixed{s, c.Name + "/"}))
			})
		}
	}
}

// prefixed lets the cases share one store, though they all use the thread "1".
type prefixed struct {
	store.Store
	prefix string
}

func (p prefixed) Append(ctx context.Context, thread string, record store.Record) error {
	return p.Store.Append(ctx, p.prefix+thread, record)
}

func (p prefixed) Read(ctx context.Context, thread string, before int64, limit int) ([]store.Record, error) {
	return p.Store.Read(ctx, p.prefix+thread, before, limit)
}
