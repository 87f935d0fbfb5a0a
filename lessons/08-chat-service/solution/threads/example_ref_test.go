package threads_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/threads"
)

func ExampleIndex() {
	ctx, index := context.Background(), &threads.Index{Store: new(store.Memory)}
	for i, id := range []string{"oslo", "lima"} {
		if err := index.Append(ctx, id, store.Record{Seq: 1, Time: time.Unix(int64(i), 0)}); err != nil {
			log.Fatal(err)
		}
	}
	entries, err := index.List(ctx, threads.Entry{}, 10)
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range entries {
		fmt.Println(entry.ID)
	}
	// Output:
	// lima
	// oslo
}
