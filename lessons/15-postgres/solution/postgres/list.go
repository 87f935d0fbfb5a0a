package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/agent-workbook/lessons/08-chat-service/solution/threads"
)

// List makes DB a threads.Lister. It walks an index, and reads no record.
func (db *DB) List(ctx context.Context, after threads.Entry, limit int) ([]threads.Entry, error) {
	scan := func(row pgx.CollectableRow) (threads.Entry, error) {
		var entry threads.Entry
		var id []byte
		err := row.Scan(&id, &entry.Updated)
		return threads.Entry{ID: string(id), Updated: entry.Updated.UTC()}, err
	}
	if after.ID == "" {
		return Query(ctx, db, scan, "SELECT thread, updated FROM threads ORDER BY updated DESC, thread LIMIT $1", max(limit, 0))
	}
	return Query(ctx, db, scan, `
		SELECT thread, updated FROM threads WHERE updated <= $2 AND (updated < $2 OR thread > $3)
		ORDER BY updated DESC, thread LIMIT $1`,
		max(limit, 0), after.Updated, []byte(after.ID))
}
