package route

import (
	"context"
	"sync"
	"time"
)

// A client that hangs up and at once sends again can overtake its own run, which
// has yet to notice and to save its work. It must not be refused for that.
const (
	timeToNotice = 100 * time.Millisecond // that a connection has closed
	timeToStop   = 2 * time.Second        // a run whose client has left
)

// handover holds the request that each thread is answering. It grants nothing:
// the lease still decides who runs.
type handover struct{ visits sync.Map }

type visit struct{ left, over <-chan struct{} }

// enter waits for the thread's request to end, if its client has left. Call the
// function that it returns when this request ends.
func (h *handover) enter(ctx context.Context, thread string) (leave func()) {
	over := make(chan struct{})
	notice := time.After(timeToNotice)
	for {
		found, taken := h.visits.LoadOrStore(thread, visit{ctx.Done(), over})
		if !taken {
			return func() {
				h.visits.Delete(thread)
				close(over)
			}
		}
		if !found.(visit).ends(notice) {
			return func() {}
		}
	}
}

func (v visit) ends(notice <-chan time.Time) bool {
	select {
	case <-v.over:
		return true
	case <-notice:
		return false
	case <-v.left:
	}
	select {
	case <-v.over:
		return true
	case <-time.After(timeToStop):
		return false
	}
}
