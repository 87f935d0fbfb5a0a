// Package threadstest holds a threads.Lister to its contract.
//
// Role: test support.
package threadstest

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/threads"
)

// Run checks lister, which must list the threads of s. The store must be empty.
func Run(t testing.TB, lister threads.Lister, s store.Store) {
	at := func(micros int) time.Time { return time.UnixMicro(1_700_000_000_000_000 + int64(micros)) }
	add := func(thread string, seq int64, micros int) error {
		return s.Append(t.Context(), thread, store.Record{Seq: seq, Parent: seq - 1, Kind: "step", Time: at(micros), Data: []byte("{}")})
	}
	page := func(after threads.Entry, limit int) (ids []string, last threads.Entry) {
		entries, err := lister.List(t.Context(), after, limit)
		require.NoError(t, err)
		for _, last = range entries {
			ids = append(ids, last.ID)
		}
		return ids, last
	}

	ids, _ := page(threads.Entry{}, 10)
	require.Empty(t, ids, "An empty store has no threads.")

	require.NoError(t, add("revived", 1, 1))
	require.NoError(t, add("old", 1, 2))
	tied := []string{"'; --", "B", "a\x00z", "a/../b", "天气"}
	for _, i := range []int{3, 0, 4, 2, 1} {
		require.NoError(t, add(tied[i], 1, 3))
	}
	require.NoError(t, add("revived", 2, 4))
	require.ErrorIs(t, add("old", 1, 9), store.ErrConflict)

	want := append(append([]string{"revived"}, tied...), "old")
	ids, last := page(threads.Entry{}, 100)
	require.Equal(t, want, ids, "Each thread is listed once: by its newest record, and then by the bytes of its id.")
	require.True(t, at(2).Equal(last.Updated), "Updated is the time of the newest record, to the microsecond.")

	ids, last = page(threads.Entry{}, 2)
	require.Equal(t, want[:2], ids, "A page holds at most limit threads.")
	require.NoError(t, add("newcomer", 1, 5))
	for i := 2; i < len(want); i++ {
		ids, last = page(last, 1)
		require.Equal(t, want[i:i+1], ids, "Pages neither skip nor repeat, even among ties and after a new thread.")
	}
	ids, _ = page(last, 2)
	require.Empty(t, ids, "Nothing follows the last page.")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := lister.List(ctx, threads.Entry{}, 1)
	require.ErrorIs(t, err, context.Canceled)
}
