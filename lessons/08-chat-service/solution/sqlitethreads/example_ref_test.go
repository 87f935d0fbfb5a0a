package sqlitethreads_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/sqlitethreads"
	"example.com/agent-workbook/lessons/08-chat-service/solution/threads"
)

func ExampleLister() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	file, err := sqlite.Open(ctx, filepath.Join(dir, "threads.db"))
	if err != nil {
		panic(err)
	}
	defer file.Close()
	for i, id := range []string{"oslo", "lima"} {
		if err := file.Append(ctx, id, store.Record{Seq: 1, Time: time.Unix(int64(i), 0)}); err != nil {
			panic(err)
		}
	}
	entries, err := sqlitethreads.Lister{Store: file}.List(ctx, threads.Entry{}, 10)
	if err != nil {
		panic(err)
	}
	for _, entry := range entries {
		fmt.Println(entry.ID)
	}
	// Output:
	// lima
	// oslo
}
