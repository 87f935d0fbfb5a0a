package window_test

import (
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
)

func Example() {
	request := llm.Request{Messages: []message.BaseMessage{
		message.System("Be brief."),
		message.Human("Weather in Oslo?"), message.AI("Rain, all week."),
		message.Human("And in Lima?"), message.AI("Sun."),
		message.Human("Which is warmer?"),
	}}
	fitted, err := window.Fit(request, 30)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(window.RequestTokens(request), "tokens became", window.RequestTokens(fitted))
	fmt.Println(message.Transcript(fitted.Messages))
	// Output:
	// 43 tokens became 27
	// system Be brief.
	// human  And in Lima?
	// ai     Sun.
	// human  Which is warmer?
}
