package sqlite_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// What one Store appends to a file, another can read.
func Example() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "threads")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "threads.db")

	writer, err := sqlite.Open(ctx, path)
	if err != nil {
		panic(err)
	}
	defer writer.Close()
	if err := writer.Append(ctx, "a", store.Record{Seq: 1, Data: []byte("hello")}); err != nil {
		panic(err)
	}

	reader, err := sqlite.Open(ctx, path)
	if err != nil {
		panic(err)
	}
	defer reader.Close()
	records, err := reader.Read(ctx, "a", store.Newest, 1)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%d %s\n", records[0].Seq, records[0].Data)
	// Output: 1 hello
}
