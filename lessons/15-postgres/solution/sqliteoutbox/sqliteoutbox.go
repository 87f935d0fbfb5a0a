// Package sqliteoutbox keeps an outbox in the SQLite file that holds the threads.
//
// It is a package of its own because the driver is slow to compile.
//
// Role: runtime.
package sqliteoutbox

import (
	"context"
	"database/sql"
	"encoding/json"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/12-interrupts/solution/notice"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
)

// The table's version is in its name, so the file's own format need not change,
// and earlier lessons can still open it.
const schema = `
CREATE TABLE IF NOT EXISTS outbox_1 (
	id     INTEGER PRIMARY KEY,
	thread TEXT NOT NULL,
	place  TEXT NOT NULL,
	alert  TEXT NOT NULL,
	UNIQUE (thread, place)
)`

// Outbox is an outbox.Outbox.
type Outbox struct{ db *sql.DB }

// Open returns the outbox in file, and makes its table if need be.
func Open(ctx context.Context, file *sqlite.Store) (Outbox, error) {
	_, err := file.DB.ExecContext(ctx, schema)
	return Outbox{file.DB}, err
}

// Add keeps a, unless key has an alert already.
func (o Outbox) Add(ctx context.Context, key outbox.Key, a notice.Alert) error {
	data, err := json.Marshal(a)
	if err == nil {
		_, err = o.db.ExecContext(ctx, "INSERT INTO outbox_1 (thread, place, alert) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", key.Thread, key.Place, string(data))
	}
	return err
}

// List returns at most limit entries whose ID is less than before, newest first.
func (o Outbox) List(ctx context.Context, before int64, limit int) ([]outbox.Entry, error) {
	rows, err := o.db.QueryContext(ctx, "SELECT id, thread, place, alert FROM outbox_1 WHERE id < ? ORDER BY id DESC LIMIT ?", before, max(limit, 0))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []outbox.Entry
	for rows.Next() {
		entry, err := outbox.Scan(rows.Scan)
		if err != nil {
			return nil, err
		}
		found = append(found, entry)
	}
	return found, rows.Err()
}
