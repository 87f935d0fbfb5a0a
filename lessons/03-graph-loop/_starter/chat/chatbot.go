package chat

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/shared/exercise"
)

// NewChatbot returns a graph with one node, "model", which sends the
// conversation to model and returns an update that holds only the reply.
// The node passes its context on, and fails if the model does. One edge leads
// to it from Start, and one from it to End.
func NewChatbot(model llm.Model) (*Graph, error) {
	// TODO: build the graph with lesson 03's package graph, and compile it.
	// Its reducer is Reduce, and Add makes an update: see state.go.
	return nil, exercise.Unsolved("3.5")
}

// RunChat runs g, which may be any graph of a conversation, on history, under
// ctx. It returns the whole conversation as it is afterwards, or the error of a
// conversion or of the run. Messages keep their ids, and one that has none
// gets one.
//
// It takes and returns stored messages, so its caller never meets a runtime
// message, and the graph never meets a page message.
func RunChat(ctx context.Context, g *Graph, history []message.SerializedMessage) ([]message.SerializedMessage, error) {
	// TODO: convert the history with lesson 02's convert.ToRuntimeMessages.
	// TODO: run the graph to its end (see Start and Final in graph/run.go).
	// TODO: convert the result back.
	return nil, exercise.Unsolved("3.5")
}
