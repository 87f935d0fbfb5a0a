package watch

import (
	"context"
	"iter"
	"time"

	"example.com/agent-workbook/scripts/workbook/internal/workspace"
)

// Saves yields the files that each save changes, from this call until ctx ends.
func Saves(ctx context.Context, w *workspace.Copy) iter.Seq[[]string] {
	seen := scan(w)
	return func(yield func([]string) bool) {
		for tick := time.Tick(pollEvery); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			now := scan(w)
			changed := seen.differences(now)
			seen = now
			if len(changed) > 0 && !yield(changed) {
				return
			}
		}
	}
}
