package heartbeat_test

import (
	"context"
	"fmt"
	"time"

	"example.com/agent-workbook/lessons/15-postgres/solution/heartbeat"
)

// A replica that wakes after its term does not even try to renew.
func ExampleKeep() {
	claimed := time.Now().Add(-time.Minute)
	err := heartbeat.Keep(context.Background(), claimed, 10*time.Second, func(context.Context) error {
		fmt.Println("renewing")
		return nil
	})
	fmt.Println(err)
	// Output: this run no longer holds its thread: send the message again
}
