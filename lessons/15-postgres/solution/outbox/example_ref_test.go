package outbox_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/notice"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
)

func ExampleMemory() {
	ctx, box := context.Background(), new(outbox.Memory)
	key := outbox.Key{Thread: "trip", Place: "3.0"}
	for range 2 { // the call runs again after a crash
		if err := box.Add(ctx, key, notice.Alert{City: "Oslo", Message: "Stay indoors."}); err != nil {
			log.Fatal(err)
		}
	}
	sent, err := box.List(ctx, store.Newest, 10)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(sent), "alert went out, to", sent[0].City)
	// Output: 1 alert went out, to Oslo
}
