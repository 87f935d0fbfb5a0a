package store_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/storetest"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise1_KeepsTheContract(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("All that follows is written against store.Store, and trusts these rules whichever store it is given.")
	if err := storetest.TestStore(t.Context(), new(store.Memory)); err != nil {
		x.Solved(err)
		x.Given("%v", err)
		x.Fatal("Memory broke a rule of store.Store.")
	}
}

func TestExercise1_TwoStoresShareNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	var one, other store.Memory
	thread := x.Word()
	x.Given("record 1 of thread %q is appended to one Memory, and another is read", thread)
	x.Why("Each test, and each program, starts from a store of its own.")
	require.NoError(x, one.Append(t.Context(), thread, store.Record{Seq: 1}), "Append failed.")
	found, err := other.Read(t.Context(), thread, store.Newest, 10)
	require.NoError(x, err, "Read failed on a Memory that nothing was appended to.")
	require.Empty(x, found, "A new Memory holds another one's records.")
}

func TestExercise1_ManyGoroutinesAtOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	const writers, threads, length = 4, 500, 20
	x.Given("%d goroutines each try to append records 1 to %d of the same %d threads", writers, length, threads)
	x.Why("A server runs many turns at once on one store. The check for a taken Seq and the append must be one act.")
	var memory store.Memory
	require.NoError(x, memory.Append(t.Context(), "first", store.Record{Seq: 1}), "Append failed.")

	var wins atomic.Int64
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			for i := range threads * length {
				thread := fmt.Sprint(i / length)
				if memory.Append(t.Context(), thread, store.Record{Seq: int64(i%length + 1)}) == nil {
					wins.Add(1)
				}
				_, _ = memory.Read(t.Context(), thread, store.Newest, 1)
			}
		})
	}
	running.Wait()
	require.Equal(x, threads*length, int(wins.Load()), "The number of appends that succeeded is not one for each record.")
}
