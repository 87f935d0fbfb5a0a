package chat

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// NewChatbot returns a graph with one node, "model", which sends the
// conversation to model and returns an update that holds only the reply.
// The node passes its context on, and fails if the model does. One edge leads
// to it from Start, and one from it to End.
func NewChatbot(model llm.Model) (*Graph, error) {
	b := graph.New(Reduce)
	b.AddNode("model", func(ctx context.Context, state State) (Update, error) {
		reply, err := model(ctx, llm.Request{Messages: state.Messages})
		if err != nil {
			return Update{}, err
		}
		return Add(reply), nil
	})
	b.AddEdge(graph.Start, "model")
	b.AddEdge("model", graph.End)
	return b.Compile()
}

// RunChat runs g, which may be any graph of a conversation, on history, under
// ctx. It returns the whole conversation as it is afterwards, or the error of a
// conversion or of the run. Messages keep their ids, and one that has none
// gets one.
//
// It takes and returns stored messages, so its caller never meets a runtime
// message, and the graph never meets a page message.
func RunChat(ctx context.Context, g *Graph, history []message.SerializedMessage) ([]message.SerializedMessage, error) {
	input, err := convert.ToRuntimeMessages(history)
	if err != nil {
		return nil, err
	}
	state, err := g.Start(Add(input...)).Final(ctx)
	if err != nil {
		return nil, err
	}
	return convert.FromRuntimeMessages(state.Messages)
}
