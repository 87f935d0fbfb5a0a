package order_test

import (
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/16-layers/solution/order"
)

func ExampleBatch() {
	calls := []message.ToolCall{{Name: "read"}, {Name: "read"}, {Name: "edit"}, {Name: "read"}}
	readOnly := func(call message.ToolCall) bool { return call.Name == "read" }
	for len(calls) > 0 {
		batch := order.Batch(calls, readOnly, 8)
		fmt.Println(len(batch), batch[0].Name)
		calls = calls[len(batch):]
	}
	// Output:
	// 2 read
	// 1 edit
	// 1 read
}
