package chat_test

import (
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
)

// An update adds, replaces or removes messages, by id.
func Example() {
	var state chat.State
	for _, update := range []chat.Update{
		chat.Add(message.Human("Rain in Oslo?").WithID("m1"), message.AI("No.").WithID("m2")),
		chat.Add(message.AI("Yes.").WithID("m2"), message.Human("Thanks.").WithID("m3")),
		chat.Add(chat.Remove{ID: "m1"}),
	} {
		var err error
		state, err = chat.Reduce(state, update)
		if err != nil {
			log.Fatal(err)
		}
	}
	for _, m := range state.Messages {
		fmt.Println(m.MessageID(), m.Text())
	}
	// Output:
	// m2 Yes.
	// m3 Thanks.
}
