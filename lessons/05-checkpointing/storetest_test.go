package main_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/storetest"
)

// A call is what a broken store may tamper with, before and after a sound one.
type call struct {
	ctx    context.Context
	thread string
	record store.Record
	before int64
	limit  int
	found  []store.Record
	err    error
}

type broken struct {
	store.Memory
	in, out func(*call)
}

func (b *broken) around(c call, f func(*call)) call {
	for _, phase := range []func(*call){b.in, f, b.out} {
		if phase != nil {
			phase(&c)
		}
	}
	return c
}

func (b *broken) Append(ctx context.Context, thread string, record store.Record) error {
	return b.around(call{ctx: ctx, thread: thread, record: record}, func(c *call) { c.err = b.Memory.Append(c.ctx, c.thread, c.record) }).err
}

func (b *broken) Read(ctx context.Context, thread string, before int64, limit int) ([]store.Record, error) {
	c := b.around(call{ctx: ctx, thread: thread, before: before, limit: limit}, func(c *call) {
		c.found, c.err = b.Memory.Read(c.ctx, c.thread, c.before, c.limit)
	})
	return c.found, c.err
}

func TestEachFaultIsNamed(t *testing.T) {
	for want, s := range map[string]*broken{
		"want  12, 11":                      {out: func(c *call) { slices.Reverse(c.found) }},
		"the store panicked: oops":          {in: func(*call) { panic("oops") }},
		`Read("limits", before Newest`:      {in: func(c *call) { c.limit++ }},
		`Read("paging", before 4`:           {in: func(c *call) { c.before = max(c.before, c.before+1) }},
		"wrong Parent":                      {in: func(c *call) { c.record.Parent = c.record.Seq - 1 }},
		"wrong Kind":                        {in: func(c *call) { c.record.Kind = "step" }},
		"wrong Time":                        {in: func(c *call) { c.record.Time = c.record.Time.Truncate(time.Millisecond) }},
		`Read("times"`:                      {in: func(c *call) { c.record.Time = time.Unix(0, c.record.Time.UnixNano()) }},
		`Read("bytes"`:                      {in: func(c *call) { c.record.Data = bytes.ToValidUTF8(c.record.Data, nil) }},
		`Read("large"`:                      {in: func(c *call) { c.record.Data = c.record.Data[:min(len(c.record.Data), 1<<16)] }},
		`Read("A"`:                          {in: func(c *call) { c.thread = strings.ToLower(c.thread) }},
		`Read("a\x00"`:                      {in: func(c *call) { c.thread, _, _ = strings.Cut(c.thread, "\x00") }},
		"with a cancelled ctx":              {in: func(c *call) { c.ctx = context.WithoutCancel(c.ctx) }},
		`a second Append("conflict"`:        {out: func(c *call) { c.err = nil }},
		"succeeded for 8 of 8 writers":      {out: onlyInRace(nil)},
		"lost, but not with store.ErrConfl": {out: onlyInRace(errors.New("busy"))},
	} {
		require.ErrorContains(t, storetest.TestStore(t.Context(), s), want)
	}
	require.NoError(t, storetest.TestStore(t.Context(), new(broken)))
}

func onlyInRace(instead error) func(*call) {
	return func(c *call) {
		if c.thread == "race" && c.err != nil {
			c.err = instead
		}
	}
}
