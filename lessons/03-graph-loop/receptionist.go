package main

import (
	"context"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// onFile is what the program knows about its user, and the model does not.
const onFile = "My name is Ada."

// newReceptionist draws a chatbot that, when the model does not know
// something, looks in its file and asks again.
func newReceptionist(model llm.Model) *chat.Builder {
	b := graph.New(chat.Reduce)
	b.AddNode("model", func(ctx context.Context, state chat.State) (chat.Update, error) {
		reply, err := model(ctx, llm.Request{Messages: state.Messages})
		return chat.Add(reply), err
	})
	b.AddNode("lookup", lookUp)
	b.AddEdge(graph.Start, "model")
	b.AddRouter("model", afterModel, "lookup", graph.End)
	b.AddEdge("lookup", "model")
	return b
}

// lookUp asks the last question again, with what is on file.
func lookUp(_ context.Context, state chat.State) (chat.Update, error) {
	question, _ := lastExchange(state)
	return chat.Add(message.Human(onFile + " " + question)), nil
}

// afterModel allows one look-up for each question. That is the cycle's way out.
func afterModel(state chat.State) string {
	question, reply := lastExchange(state)
	if strings.Contains(reply, "not know") && !strings.HasPrefix(question, onFile) {
		return "lookup"
	}
	return graph.End
}

func lastExchange(state chat.State) (question, reply string) {
	n := len(state.Messages)
	return state.Messages[n-2].Text(), state.Messages[n-1].Text()
}
