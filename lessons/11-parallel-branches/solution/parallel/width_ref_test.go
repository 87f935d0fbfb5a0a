package parallel_test

import (
	"context"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// fanOut runs width tasks on a new thread. If broken, the last fails once, and
// the thread is loaded again to finish it.
func fanOut(t testing.TB, width int, broken bool) {
	var failed atomic.Bool
	g := wide(t, func(_ context.Context, i int) error {
		if broken && i == width-1 && !failed.Swap(true) {
			return errOffline
		}
		return nil
	})
	saved := checkpoint.Thread[int, int]{Graph: g, Store: new(store.Memory), ID: "main"}
	sum, err := saved.Start(width).Final(t.Context())
	if broken {
		require.ErrorIs(t, err, errOffline)
		sum, err = saved.Resume().Final(t.Context())
	}
	require.NoError(t, err)
	require.Equal(t, 2*width, sum)
}

func TestMemoryIsLinearInAFanOutsWidth(t *testing.T) {
	bytesPerTask := func(width int) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		fanOut(t, width, true)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc-before.TotalAlloc) / float64(width)
	}
	assert.Less(t, bytesPerTask(3000), 1.5*bytesPerTask(300))
}

func BenchmarkFanOut(b *testing.B)        { benchmarkWidths(b, false) }
func BenchmarkFanOutResumed(b *testing.B) { benchmarkWidths(b, true) }

func benchmarkWidths(b *testing.B, broken bool) {
	for _, width := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(width), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				fanOut(b, width, broken)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*width), "ns/task")
		})
	}
}
