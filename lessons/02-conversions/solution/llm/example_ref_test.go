package llm_test

import (
	"context"
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

func ExampleModel() {
	var echo llm.Model = func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		last := request.Messages[len(request.Messages)-1]
		return message.AI("You said: " + last.Text()), nil
	}
	reply, err := echo(context.Background(), llm.Request{Messages: []message.BaseMessage{message.Human("Hi")}})
	fmt.Println(reply.Text(), err)
	// Output: You said: Hi <nil>
}
