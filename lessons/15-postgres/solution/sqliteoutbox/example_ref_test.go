package sqliteoutbox_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/notice"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
	"example.com/agent-workbook/lessons/15-postgres/solution/sqliteoutbox"
)

func ExampleOpen() {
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
	box, err := sqliteoutbox.Open(ctx, file)
	if err != nil {
		panic(err)
	}
	key := outbox.Key{Thread: "trip", Place: "3.0"}
	for range 2 { // the call runs again after a crash
		if err := box.Add(ctx, key, notice.Alert{City: "Oslo", Message: "Stay indoors."}); err != nil {
			panic(err)
		}
	}
	sent, err := box.List(ctx, store.Newest, 10)
	if err != nil {
		panic(err)
	}
	fmt.Println(len(sent), "alert went out, to", sent[0].City)
	// Output: 1 alert went out, to Oslo
}
