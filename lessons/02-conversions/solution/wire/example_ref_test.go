package wire_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/shared/mock"
)

func Example() {
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mock.New(mock.Options{}).HTTPClient()})
	reply, err := client.Ask(context.Background(), llm.Request{Messages: []message.BaseMessage{message.Human("My name is Ada")}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text())
	// Output: Ice to meet you, Ada!
}
