package postgres

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// longestQueue bounds the wait in a queue that is moving.
const longestQueue = 20 * time.Second

// pool is pgx's, and can tell a database that is busy from one that is silent.
type pool struct {
	*pgxpool.Pool
	answered atomic.Pointer[time.Time] // when a statement last succeeded
}

func newPool(ctx context.Context, config *pgxpool.Config) (*pool, error) {
	inner, err := pgxpool.NewWithConfig(ctx, config)
	return &pool{Pool: inner}, err
}

// queue waits for a connection. After patience it gives up, unless others have
// had answers meanwhile: a rush of users should make turns slow, not fail them.
func (p *pool) queue(ctx context.Context, patience time.Duration) (*pgxpool.Conn, error) {
	waiting, giveUp := context.WithTimeout(ctx, longestQueue)
	defer giveUp()
	var check func()
	check = func() {
		if last := p.answered.Load(); waiting.Err() == nil && last != nil && time.Since(*last) < patience {
			time.AfterFunc(patience-time.Since(*last), check)
		} else {
			giveUp()
		}
	}
	defer time.AfterFunc(patience, check).Stop()
	conn, err := p.Acquire(waiting)
	if err != nil && waiting.Err() != nil {
		err = context.DeadlineExceeded
	}
	return conn, err
}
