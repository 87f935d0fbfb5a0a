package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

var rounds = [][]rule{
	{
		{"What is appended is read back, newest first", "order", order},
	}, {
		{"An unknown thread has no records, which is no error", "unknown", func(t *trial) { t.holds() }},
		{"Read returns at most limit records, the newest ones", "limits", limits},
		{"Read returns only records whose Seq is less than before", "paging", paging},
		{"A Seq that is taken is refused, and nothing changes", "conflict", conflict},
		{"Changing Data after Append does not change the store", "copy in", copyIn},
		{"Changing what Read returned does not change the store", "copy out", copyOut},
		{"Data may be any bytes, and Kind any word", "bytes", anyBytes},
		{"Threads whose ids differ at all are kept apart", "", threadIDs},
		{"A time is kept to the microsecond", "times", times},
		{"Once ctx has ended, a call fails and changes nothing", "cancelled", cancelled},
		{"A large record comes back whole", "large", large},
	}, {
		{"Of writers that race for a Seq, exactly one wins", "race", race},
	},
}

func order(t *trial) {
	log := records(12, "entry") // past 9, where numbers and text sort differently
	t.append(log[0])
	t.holds(log[0])
	t.append(log[1:]...)
	t.holds(log...)
	t.holds(log...) // reading changed nothing
}

func limits(t *trial) {
	log := records(3, "entry")
	t.append(log...)
	for _, limit := range []int{2, 1, 3, 4, 0, -1} {
		t.read(store.Newest, limit, log[3-min(max(limit, 0), 3):]...)
	}
}

func paging(t *trial) {
	log := records(5, "entry")
	t.append(log...)
	for _, before := range []int64{4, 2, 5, 6, 7, 1, 0, -1} {
		end := min(max(before-1, 0), 5)
		t.read(before, 10, log[:end]...)
		t.read(before, 2, log[max(end-2, 0):end]...)
	}
}

func conflict(t *trial) {
	log := records(4, "first")
	t.append(log[:3]...)
	for _, again := range []store.Record{record(3, "second"), record(1, "second"), log[2]} {
		if err := t.store.Append(t.ctx, t.thread, again); !errors.Is(err, store.ErrConflict) {
			t.failf("a second %s\n  want  store.ErrConflict\n  got   %v", t.appendCall(again), err)
		}
		t.holds(log[:3]...)
	}
	t.append(log[3])
	t.holds(log...)
}

func copyIn(t *trial) {
	given := record(1, "entry")
	t.append(given)
	copy(given.Data, "XXXXX")
	t.holds(record(1, "entry"))
}

func copyOut(t *trial) {
	t.append(records(2, "entry")...)
	got := t.holds(records(2, "entry")...)
	for i := range got {
		copy(got[i].Data, "XXXXX")
		got[i].Kind = "changed"
	}
	t.holds(records(2, "entry")...)
}

func anyBytes(t *trial) {
	every := make([]byte, 256)
	for i := range every {
		every[i] = byte(i)
	}
	var log []store.Record
	for i, data := range [][]byte{every, nil, {}, []byte("007"), []byte(`{"b": "\u0000",  "a": 1.0}`), []byte(`'); --`)} {
		r := record(int64(i+1), "")
		r.Data, r.Kind = data, fmt.Sprintf("it's kind %d", i)
		log = append(log, r)
	}
	t.append(log...)
	t.holds(log...)
}

func threadIDs(t *trial) {
	long := strings.Repeat("x", store.MaxThreadID-1)
	ids := []string{
		"a", "A", "a ", " a", "ab", "a/b", "a%", "a_", "a\x00", "a\x00b", "a\x00c", "\x00", `a\x00`, "a\n",
		"it's", `"a"`, "' OR ''='", "?", "$1", "1", "01", "1.0", "\u00e9", "e\u0301", "天気", "\xff", "\xfe", long + "1", long + "2",
	}
	for _, t.thread = range ids {
		t.holds()
		t.append(record(1, t.thread))
	}
	for _, t.thread = range ids {
		t.holds(record(1, t.thread))
	}
}

func times(t *trial) {
	log := records(4, "entry") // a clock can go back, so their order is not that of their times
	log[0].Time = time.Date(2300, time.January, 1, 0, 0, 0, 999999000, time.UTC)
	log[1].Time = morning.In(time.FixedZone("", 5*3600+45*60))
	log[2].Time = time.Date(1969, time.December, 31, 23, 59, 59, 1000, time.UTC)
	log[3].Time = time.Time{}
	t.append(log...)
	t.holds(log...)
}

func cancelled(t *trial) {
	log := records(2, "entry")
	t.append(log[0])
	ended, cancel := context.WithCancel(t.ctx)
	cancel()
	expect := func(call string, err error) {
		if !errors.Is(err, context.Canceled) {
			t.failf("%s with a cancelled ctx\n  want  context.Canceled\n  got   %v", call, err)
		}
	}
	expect(t.appendCall(log[1]), t.store.Append(ended, t.thread, log[1]))
	_, err := t.store.Read(ended, t.thread, store.Newest, 1)
	expect(t.readCall(store.Newest, 1), err)
	t.holds(log[0])
}

func large(t *trial) {
	r := record(1, "")
	r.Data = bytes.Repeat([]byte("a long forecast\x00"), 1<<17) // 2 MiB
	t.append(r)
	t.holds(r)
}

func race(t *trial) {
	const writers, length = 8, 25
	var log []store.Record
	for seq := int64(1); seq <= length && t.fault == nil; seq++ {
		var mu sync.Mutex
		var winners []store.Record
		var running sync.WaitGroup
		start := make(chan struct{})
		for writer := range writers {
			running.Go(func() {
				mine, own := record(seq, fmt.Sprint("writer ", writer)), t.beside()
				var err error
				<-start
				own.guard(func() {
					err = t.store.Append(t.ctx, t.thread, mine)
					own.read(seq, 2, log[max(len(log)-2, 0):]...)
				})
				mu.Lock()
				defer mu.Unlock()
				switch {
				case own.fault != nil:
					t.failf("%w", own.fault)
				case err == nil:
					winners = append(winners, mine)
				case !errors.Is(err, store.ErrConflict):
					t.failf("%s lost, but not with store.ErrConflict: %w", t.appendCall(mine), err)
				}
			})
		}
		close(start)
		running.Wait()
		if len(winners) != 1 {
			t.failf("%s succeeded for %d of %d writers", t.appendCall(record(seq, "")), len(winners), writers)
		}
		log = append(log, winners...)
	}
	t.holds(log...)
}

// beside returns a trial of the same thread, for another goroutine.
func (t *trial) beside() *trial { return &trial{ctx: t.ctx, store: t.store, thread: t.thread} }
