package lease_test

import (
	"context"
	"fmt"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
)

func ExampleLocal() {
	ctx := context.Background()
	leases := &lease.Local{Store: new(store.Memory)}

	first, err := leases.Acquire(ctx, "trip")
	fmt.Println("tab 1 asks:", err)
	_, err = leases.Acquire(ctx, "trip")
	fmt.Println("tab 2 asks:", err)

	first.Release()
	_, err = leases.Acquire(ctx, "trip")
	fmt.Println("tab 2 asks again:", err)
	fmt.Println("tab 1 writes late:", first.Store.Append(ctx, "trip", store.Record{Seq: 1}))
	// Output:
	// tab 1 asks: <nil>
	// tab 2 asks: this thread is running: wait for its answer, then send again
	// tab 2 asks again: <nil>
	// tab 1 writes late: this run no longer holds its thread: send the message again
}
