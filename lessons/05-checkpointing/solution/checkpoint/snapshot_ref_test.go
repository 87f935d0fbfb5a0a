package checkpoint

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASnapshotMustHalveTheLoad(t *testing.T) {
	for size, want := range map[int]bool{100: true, 4100: true, 4101: false, 8000: false, math.MaxInt: false} {
		assert.Equal(t, want, worthSnapshot(8000, 8201, func() int { return size }), size)
	}
}

func TestTheStateIsWeighedOnlyAtAPowerOfTwo(t *testing.T) {
	for load, want := range map[[2]int]bool{
		{5000, 5100}: false, {4095, 4096}: true, {4096, 4097}: false, {4096, 8191}: false, {4096, 8192}: true,
		{0, 4095}: false, {8192, 8192}: false, {0, 5000}: true, {3000, 40000}: true, {1<<20 - 9, 1<<20 + 9}: true,
	} {
		weighed := false
		assert.Equal(t, want, worthSnapshot(load[0], load[1], func() int { weighed = true; return 10 }), load)
		assert.Equal(t, want, weighed, load)
	}
}
