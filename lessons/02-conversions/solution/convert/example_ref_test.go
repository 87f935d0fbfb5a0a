package convert_test

import (
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
)

// From a page to the agent, and back with two more messages.
func Example() {
	stored, err := convert.SerializeMessages([]message.ChatMessage{{Role: message.RoleUser, Content: "Rain?"}})
	if err != nil {
		log.Fatal(err)
	}
	history, err := convert.ToRuntimeMessages(stored)
	if err != nil {
		log.Fatal(err)
	}
	stored, err = convert.FromRuntimeMessages(append(history, message.System("Be brief."), message.AI("No.")))
	if err != nil {
		log.Fatal(err)
	}
	for _, bubble := range convert.DeserializeMessages(stored) {
		fmt.Println(bubble.Role, bubble.Content)
	}
	// Output:
	// user Rain?
	// assistant No.
}
