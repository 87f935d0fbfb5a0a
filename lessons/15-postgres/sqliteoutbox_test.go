package main_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox/outboxtest"
	"example.com/agent-workbook/lessons/15-postgres/solution/sqliteoutbox"
)

func open(t *testing.T, sql string) sqliteoutbox.Outbox {
	file, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "threads.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, file.Close()) })
	_, err = file.DB.ExecContext(t.Context(), "PRAGMA synchronous = OFF;"+sql)
	require.NoError(t, err)
	box, err := sqliteoutbox.Open(t.Context(), file)
	require.NoError(t, err)
	return box
}

func TestOutbox(t *testing.T) { outboxtest.Run(t, open(t, "")) }

func TestOpensVersion1(t *testing.T) {
	sample, err := os.ReadFile("testdata/outbox1.sql")
	require.NoError(t, err)
	box, key := open(t, string(sample)), outbox.Key{Thread: "storm", Place: "3.0"}
	require.NoError(t, box.Add(t.Context(), key, alert.Alert{City: "again"}))
	entries, err := box.List(t.Context(), 100, 100)
	require.NoError(t, err)
	require.Equal(t, []outbox.Entry{{ID: 1, Key: key, Alert: alert.Alert{City: "Oslo", Message: "Stay indoors."}}}, entries)
}
