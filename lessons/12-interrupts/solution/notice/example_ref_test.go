package notice_test

import (
	"encoding/json"
	"fmt"

	"example.com/agent-workbook/lessons/12-interrupts/solution/notice"
)

// An alert is a tool call's arguments.
func ExampleAlert() {
	var alert notice.Alert
	err := json.Unmarshal([]byte(`{"city":"Oslo","message":"Stay indoors."}`), &alert)
	fmt.Printf("%+v %v\n", alert, err)
	// Output: {City:Oslo Message:Stay indoors.} <nil>
}
