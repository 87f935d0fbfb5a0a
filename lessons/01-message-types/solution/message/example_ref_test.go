package message_test

import (
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

func Example() {
	call := message.NewToolCall("call_1", "get_weather", `{"city": "Oslo"}`)
	history := []message.BaseMessage{
		message.Human("Rain in Oslo?"),
		message.AI("", call),
		call.Failure("station offline"),
		message.AI("It is a mist-ery."),
	}
	fmt.Println(message.Transcript(history))
	totals, _ := message.Tally(history)
	fmt.Printf("%+v\n", totals)
	// Output:
	// human  Rain in Oslo?
	// ai     call_1 get_weather {"city":"Oslo"}
	// tool   call_1 (failed) Error: station offline
	// ai     It is a mist-ery.
	// {Turns:1 Replies:2 Calls:1 Results:1 Failures:1 Tokens:0}
}
