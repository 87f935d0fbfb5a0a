package main_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/08-chat-service/solution/sqlitethreads"
	"example.com/agent-workbook/lessons/08-chat-service/solution/threads/threadstest"
)

func TestLister(t *testing.T) {
	file, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "threads.db"))
	require.NoError(t, err)
	defer file.Close()
	threadstest.Run(t, sqlitethreads.Lister{Store: file}, file)
}
