// Package sqlitethreads lists the threads in a SQLite file.
//
// It is a package of its own because the driver is slow to compile.
//
// Role: runtime.
package sqlitethreads

import (
	"context"
	"time"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/08-chat-service/solution/threads"
)

// Lister is a threads.Lister for Store.
type Lister struct{ Store *sqlite.Store }

// Every thread has one first record, and those have an index. So this looks at
// two rows for each thread, however long the threads are.
const query = `
WITH listed AS MATERIALIZED (
	SELECT thread, (SELECT time FROM records WHERE thread = opening.thread ORDER BY seq DESC LIMIT 1) AS updated
	FROM records AS opening WHERE seq = 1
)
SELECT thread, updated FROM listed
WHERE ?1 OR updated < ?2 OR updated = ?2 AND thread > ?3
ORDER BY updated DESC, thread LIMIT ?4`

// List returns one page of threads.
func (l Lister) List(ctx context.Context, after threads.Entry, limit int) ([]threads.Entry, error) {
	rows, err := l.Store.DB.QueryContext(ctx, query, after.ID == "", after.Updated.UnixMicro(), after.ID, max(limit, 0))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []threads.Entry
	for rows.Next() {
		var id string
		var micros int64
		if err := rows.Scan(&id, &micros); err != nil {
			return nil, err
		}
		found = append(found, threads.Entry{ID: id, Updated: time.UnixMicro(micros).UTC()})
	}
	return found, rows.Err()
}
