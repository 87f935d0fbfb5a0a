package postgres

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
)

// largestBatch keeps an answer small enough for a socket's buffer. Postgres would
// keep its locks while it waited for a frozen replica to read the rest.
const largestBatch = 500

// renewals renews leases in batches. One statement is under way at a time, and
// whoever asks meanwhile goes in the next. So any number need one connection.
type renewals struct {
	db   *DB
	term time.Duration

	mu      sync.Mutex
	waiting []renewal
	sending bool
}

type renewal struct {
	thread string
	token  int64
	result chan error
}

// renew moves a lease's expiry on, or fails with lease.ErrLost if it is over.
func (r *renewals) renew(ctx context.Context, thread string, token int64) error {
	result := make(chan error, 1)
	r.mu.Lock()
	r.waiting = append(r.waiting, renewal{thread, token, result})
	if !r.sending {
		r.sending = true
		go r.sendAll()
	}
	r.mu.Unlock()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *renewals) sendAll() {
	for batch := r.next(); len(batch) > 0; batch = r.next() {
		threads, tokens := make([][]byte, len(batch)), make([]int64, len(batch))
		for i, asked := range batch {
			threads[i], tokens[i] = []byte(asked.thread), asked.token
		}
		renewed, err := queryOn(context.Background(), r.db, r.db.reserve, pgx.RowTo[int64], `
			UPDATE leases SET expires = now() + $3
			WHERE thread = ANY($1) AND token = ANY($2) AND expires > now()
			RETURNING token`,
			threads, tokens, r.term)
		for _, asked := range batch {
			if err == nil && !slices.Contains(renewed, asked.token) {
				asked.result <- lease.ErrLost
			} else {
				asked.result <- err
			}
		}
	}
}

func (r *renewals) next() []renewal {
	r.mu.Lock()
	defer r.mu.Unlock()
	batch := r.waiting[:min(len(r.waiting), largestBatch)]
	r.waiting, r.sending = r.waiting[len(batch):], len(batch) > 0
	return batch
}
