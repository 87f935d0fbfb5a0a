package logview_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/internal/logview"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

func logOf(t *testing.T, records ...store.Record) (string, error) {
	var s store.Memory
	for i, record := range records {
		record.Seq = int64(i + 1)
		require.NoError(t, s.Append(t.Context(), "t", record))
	}
	return logview.Text(t.Context(), &s, "t")
}

func record(parent int64, kind, data string) store.Record {
	return store.Record{Parent: parent, Kind: kind, Data: []byte(data)}
}

func TestEachKindOfRecord(t *testing.T) {
	got, err := logOf(t,
		record(0, "step", `{"writes":[{"node":"__start__","update":{"messages":[{"id":"m1","type":"human","content":"Hi\u001b[2J"}]}}],"next":[{"node":"a"},{"id":1,"node":"b"},{"id":2,"node":"b"}]}`),
		record(1, "write", `{"task":0,"data":{"sent":true}}`),
		record(1, "question", `{"task":1,"data":"Sure?"}`),
		record(1, "child desk", `{"task":2,"data":{"seq":1,"kind":"step","data":{"next":[{"node":"inner"}]}}}`),
		record(1, "child desk", `{"task":2,"data":{"seq":2,"parent":1,"kind":"write","data":{"task":0,"data":7}}}`),
		record(1, "snapshot", `{"writes":[{"node":"a","update":1}],"snapshot":[1,2]}`),
		record(1, "step", `{}`),
	)
	require.NoError(t, err)
	require.NotContains(t, got, "\x1b")
	require.Regexp(t, `^ 1  checkpoint  input wrote \[human\] Hi`, got)
	require.Contains(t, got, `
                next: a, b (task 1), b (task 2)
 2  task note   a finished, and wrote {"sent":true}
 3  task note   b (task 1), question: "Sure?"
 4  task note   b (task 2), child desk:
                 1  checkpoint  next: inner
 5  task note   b (task 2), child desk:
                 2  task note   inner finished, and wrote 7
 6  checkpoint  a wrote 1
                snapshot: 5 bytes
                next: nothing
 7  checkpoint  parent: 1
                next: nothing
`)
}

func TestEmptyAndDamagedLogs(t *testing.T) {
	got, err := logOf(t)
	require.NoError(t, err)
	require.Equal(t, "thread \"t\" has no records\n", got)
	for _, kind := range []string{"step", "write"} {
		_, err = logOf(t, record(0, "step", `{}`), record(1, kind, `{`))
		require.ErrorContains(t, err, `record 2 of thread "t" is damaged`)
	}
}
