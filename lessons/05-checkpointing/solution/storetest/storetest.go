// Package storetest holds a [store.Store] to its contract.
//
// An interface says which methods a store has. This suite says what they must
// do, so that code which works on one store works on every other. It is one
// function, like testing/fstest.TestFS, and needs no test framework:
//
//	if err := storetest.TestStore(t.Context(), newEmptyStore(t)); err != nil {
//		t.Fatal(err)
//	}
//
// Role: test support.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// TestStore tries every rule of store.Store on s, which must be empty. Its
// error has one paragraph for each broken rule, which names the call at fault.
//
// The rules come in three rounds. A round is tried only if those before it
// held, as its faults would otherwise be echoes.
func TestStore(ctx context.Context, s store.Store) error {
	for _, round := range rounds {
		var faults []error
		for _, rule := range round {
			if err := rule.try(ctx, s); err != nil {
				faults = append(faults, fmt.Errorf("%s:\n  %w", rule.says, err))
			}
		}
		if len(faults) > 0 {
			return errors.Join(faults...)
		}
	}
	return nil
}

type rule struct {
	says   string
	thread string
	check  func(*trial)
}

func (r rule) try(ctx context.Context, s store.Store) error {
	t := &trial{ctx: ctx, store: s, thread: r.thread}
	t.guard(func() { r.check(t) })
	return t.fault
}

// A trial is one rule being tried on one thread. It keeps its first fault, and
// after that its methods do nothing.
type trial struct {
	ctx    context.Context
	store  store.Store
	thread string
	fault  error
}

func (t *trial) failf(format string, args ...any) {
	if t.fault == nil {
		t.fault = fmt.Errorf(format, args...)
	}
}

func (t *trial) guard(f func()) {
	defer func() {
		if value := recover(); value != nil {
			t.failf("the store panicked: %v", value)
		}
	}()
	f()
}

func (t *trial) appendCall(r store.Record) string {
	return fmt.Sprintf("Append(%.40q, record %d)", t.thread, r.Seq)
}

func (t *trial) readCall(before int64, limit int) string {
	from := fmt.Sprint(before)
	if before == store.Newest {
		from = "Newest"
	}
	return fmt.Sprintf("Read(%.40q, before %s, limit %d)", t.thread, from, limit)
}

func (t *trial) append(records ...store.Record) {
	for _, r := range records {
		if t.fault != nil {
			return
		}
		if err := t.store.Append(t.ctx, t.thread, r); err != nil {
			t.failf("%s failed: %w", t.appendCall(r), err)
		}
	}
}

// read expects want, which is given oldest first, and returns what it got.
func (t *trial) read(before int64, limit int, want ...store.Record) []store.Record {
	if t.fault != nil {
		return nil
	}
	want = slices.Clone(want)
	slices.Reverse(want)
	got, err := t.store.Read(t.ctx, t.thread, before, limit)
	if err != nil {
		t.failf("%s failed: %w", t.readCall(before, limit), err)
	} else if problem := difference(want, got); problem != "" {
		t.failf("%s %s", t.readCall(before, limit), problem)
	}
	return got
}

// holds expects the thread to have these records and no others.
func (t *trial) holds(want ...store.Record) []store.Record {
	return t.read(store.Newest, len(want)+10, want...)
}

func difference(want, got []store.Record) string {
	if seqs(want) != seqs(got) {
		return fmt.Sprintf("returned the wrong records\n  want  %.60s\n  got   %.60s", seqs(want), seqs(got))
	}
	for i, w := range want {
		g := got[i]
		wrong := func(field string, want, got string) string {
			return fmt.Sprintf("returned record %d with the wrong %s\n  want  %s\n  got   %s", w.Seq, field, want, got)
		}
		switch {
		case g.Parent != w.Parent:
			return wrong("Parent", fmt.Sprint(w.Parent), fmt.Sprint(g.Parent))
		case g.Kind != w.Kind:
			return wrong("Kind", quote([]byte(w.Kind)), quote([]byte(g.Kind)))
		case !g.Time.Equal(w.Time):
			return wrong("Time", w.Time.UTC().Format(time.RFC3339Nano), g.Time.UTC().Format(time.RFC3339Nano))
		case !bytes.Equal(g.Data, w.Data):
			return wrong("Data", quote(w.Data), quote(g.Data))
		}
	}
	return ""
}

func seqs(records []store.Record) string {
	if len(records) == 0 {
		return "none"
	}
	numbers := make([]string, len(records))
	for i, r := range records {
		numbers[i] = fmt.Sprint(r.Seq)
	}
	return strings.Join(numbers, ", ")
}

func quote(data []byte) string { return fmt.Sprintf("%.30q (%d bytes)", data, len(data)) }

var morning = time.Date(2030, time.March, 4, 5, 6, 7, 123456000, time.UTC)

// record returns a record whose Data is "label seq".
func record(seq int64, label string) store.Record {
	return store.Record{
		Seq: seq, Parent: seq / 2, Kind: []string{"note", "step"}[seq%2],
		Time: morning.Add(time.Duration(seq) * time.Second), Data: fmt.Appendf(nil, "%s %d", label, seq),
	}
}

func records(n int64, label string) []store.Record {
	all := make([]store.Record, n)
	for i := range n {
		all[i] = record(i+1, label)
	}
	return all
}
