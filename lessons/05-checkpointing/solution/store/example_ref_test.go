package store_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

func Example() {
	ctx := context.Background()
	var s store.Memory
	for _, record := range []store.Record{
		{Seq: 1, Data: []byte("first")},
		{Seq: 2, Data: []byte("second")},
		{Seq: 2, Data: []byte("late")},
	} {
		err := s.Append(ctx, "a", record)
		fmt.Printf("append %d %s: conflict is %v\n", record.Seq, record.Data, errors.Is(err, store.ErrConflict))
	}
	records, err := s.Read(ctx, "a", store.Newest, 10)
	if err != nil {
		log.Fatal(err)
	}
	for _, record := range records {
		fmt.Printf("read %d %s\n", record.Seq, record.Data)
	}
	// Output:
	// append 1 first: conflict is false
	// append 2 second: conflict is false
	// append 2 late: conflict is true
	// read 2 second
	// read 1 first
}
