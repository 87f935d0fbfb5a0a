package postgres

import "context"

// Renew lets a test renew a lease without waiting for its heartbeat.
func (l *Leaser) Renew(ctx context.Context, thread string, token int64) error {
	return l.renewals.renew(ctx, thread, token)
}
