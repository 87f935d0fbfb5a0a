package conversation_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// You send only the new message, and the thread supplies its own history.
func Example() {
	g, err := chat.NewChatbot(func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		return message.AI(fmt.Sprint("messages sent: ", len(request.Messages))), nil
	})
	if err != nil {
		log.Fatal(err)
	}
	threads := new(store.Memory)
	for _, id := range []string{"a", "a", "b"} {
		thread := conversation.In(g, threads, id)
		state, err := thread.Start(chat.Add(message.Human("Hello."))).Final(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(id, state.Messages[len(state.Messages)-1].Text())
	}
	// Output:
	// a messages sent: 1
	// a messages sent: 3
	// b messages sent: 1
}
