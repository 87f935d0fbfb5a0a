package statetest_test

import (
	"fmt"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/statetest"
)

func ExampleCheck() {
	type Trip struct {
		City   string
		paid   bool
		Nights any
	}
	fmt.Println(statetest.Check(Trip{City: "Oslo", paid: true, Nights: 3}))
	// Output:
	// statetest_test.Trip changes when it is reloaded:
	// value.paid was true, and came back as false
	// value.Nights was 3 (int), and came back as 3 (float64)
}
