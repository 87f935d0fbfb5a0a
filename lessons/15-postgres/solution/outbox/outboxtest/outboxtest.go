// Package outboxtest holds an outbox.Outbox to its contract.
//
// Role: test support.
package outboxtest

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/agent-workbook/lessons/12-interrupts/solution/notice"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
)

// Run checks box, which must be empty.
func Run(t testing.TB, box outbox.Outbox) {
	list := func(before int64, limit int) []outbox.Entry {
		entries, err := box.List(t.Context(), before, limit)
		require.NoError(t, err)
		return entries
	}
	keys := []outbox.Key{
		{Thread: "a", Place: "2.0"}, {Thread: "a", Place: "2.1"}, {Thread: "b", Place: "2.0"},
		{Thread: "a2", Place: ".0"}, {Thread: "a\x00\xff", Place: "2.0/\x00"}, {Thread: `\x61`, Place: "2.0"},
	}
	first := notice.Alert{City: "São\x00Paulo", Message: `it's "bad"`}
	for _, key := range keys {
		var all errgroup.Group
		for range 4 {
			all.Go(func() error { return box.Add(t.Context(), key, first) })
		}
		require.NoError(t, all.Wait(), "Adding under a key that is taken is no error, even in a race.")
		require.NoError(t, box.Add(t.Context(), key, notice.Alert{City: "Oslo", Message: "second"}))
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, box.Add(ended, outbox.Key{Thread: "late"}, first), context.Canceled)

	entries := list(math.MaxInt64, 100)
	require.Len(t, entries, len(keys), "Each key has one entry.")
	slices.Reverse(keys)
	for i, entry := range entries {
		require.Equal(t, keys[i], entry.Key, "The newest entry comes first.")
		require.Equal(t, first, entry.Alert, "The first alert under a key is the one that stays.")
	}
	require.Equal(t, entries[2:4], list(entries[1].ID, 2))
	require.Empty(t, list(math.MaxInt64, -1))
}
