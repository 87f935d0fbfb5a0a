package chat_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercisetest"
)

type stored = []message.SerializedMessage

func said(id string, who message.Type, text string) message.SerializedMessage {
	return message.SerializedMessage{ID: id, Type: who, Content: message.Text(text)}
}

func chatbot(x *exercisetest.T, model llm.Model) *chat.Graph {
	g, err := chat.NewChatbot(model)
	require.NoError(x, err, "NewChatbot did not return a graph.")
	require.NotNil(x, g, "NewChatbot did not return a graph.")
	return g
}

// chain returns a graph that runs these nodes one after another.
func chain(x *exercisetest.T, nodes ...chat.Node) *chat.Graph {
	b, last := graph.New(chat.Reduce), graph.Start
	for i, node := range nodes {
		name := fmt.Sprint("node", i+1)
		b.AddNode(name, node)
		b.AddEdge(last, name)
		last = name
	}
	g, err := b.Compile()
	require.NoError(x, err, "The test's own graph did not compile. Check exercise 3.4.")
	return g
}

func says(text string) chat.Node {
	return func(context.Context, chat.State) (chat.Update, error) { return chat.Add(message.AI(text)), nil }
}

func TestExercise5_TheChatbotAsksTheModelOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A model remembers nothing, so it needs the whole conversation. The update holds only the reply, since the state has the rest.")
	history, reply := three(x), message.AI("As sure as "+x.Word()+".")
	x.Given("%s", message.Transcript(history))
	var requests []string
	g := chatbot(x, func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		requests = append(requests, message.Transcript(request.Messages))
		return reply, nil
	})
	var last chat.Step
	for step, err := range g.Start(chat.Add(history...))(x.Context()) {
		require.NoError(x, err, "The chatbot's run failed.")
		last = step
	}
	require.Equal(x, 1, len(requests), "The model was not called exactly once.")
	require.Equal(x, message.Transcript(history), requests[0], "The model was not sent the conversation.")
	require.Equal(x, "model", last.Writes[0].Node, "The node has the wrong name.")
	require.Equal(x, message.Transcript(list{reply}), message.Transcript(last.Writes[0].Update.Messages), "The node's update is not just the reply.")
}

func TestExercise5_TheChatbotLeadsToEnd(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The run would stop without that edge too, but a reader of the drawing could not tell an end from a forgotten edge.")
	require.Equal(x, "Start\n└──> model\n     └──> End\n", draw.Graph(chatbot(x, nil).Links()), "The chatbot's graph has other edges.")
}

func TestExercise5_TheChatbotFailsIfTheModelDoes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The caller must learn that there is no reply, and why.")
	down := errors.New("the server is down")
	g := chatbot(x, func(context.Context, llm.Request) (message.AIMessage, error) { return message.AIMessage{}, down })
	_, err := g.Start(chat.Add(three(x)...)).Final(x.Context())
	require.ErrorIs(x, err, down, "The model failed, but the run did not return its error.")
}

func TestExercise5_RunChatReturnsTheWholeConversation(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The caller saves the result and sends it back with the next turn, so it needs every message, each with an id that stays the same.")
	history := stored{said("m1", message.TypeSystem, "Be brief."), said("", message.TypeHuman, "Hello."), said("", message.TypeHuman, x.City()+"?")}
	words := x.Words(2)
	x.Given("%s\n(the test's graph has two nodes, which say %q and %q)", message.StoredTranscriptWithIDs(history), words[0], words[1])
	got, err := chat.RunChat(x.Context(), chain(x, says(words[0]), says(words[1])), history)
	require.NoError(x, err, "RunChat failed.")
	want := append(slices.Clone(history), said("", message.TypeAI, words[0]), said("", message.TypeAI, words[1]))
	require.Equal(x, message.StoredTranscript(want), message.StoredTranscript(got), "RunChat did not return the conversation as it is after the run.")
	require.Equal(x, "m1", got[0].ID, "A message lost the id that it came with.")
	for i, m := range got {
		require.NotEmpty(x, m.ID, "Message %d came back without an id.", i+1)
	}
}

func TestExercise5_RunChatReturnsErrors(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Half a conversation with no error would be saved as if it were whole.")
	broken := errors.New("out of " + x.Word())
	fails := func(context.Context, chat.State) (chat.Update, error) { return chat.Update{}, broken }
	_, err := chat.RunChat(x.Context(), chain(x, says("Hello."), fails), stored{said("m1", message.TypeHuman, "Hi.")})
	require.ErrorIs(x, err, broken, "The second node failed, but RunChat did not return its error.")

	_, err = chat.RunChat(x.Context(), chain(x, says("Hello.")), stored{said("m1", "robot", "Beep.")})
	require.Error(x, err, `A stored message of the type "robot" cannot be converted, but RunChat carried on.`)
}

func TestExercise5_CancellingReachesTheModel(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("When the user leaves, the model call must stop too. It can only if every function on the way passes ctx on.")
	ctx, cancel := context.WithCancel(x.Context())
	defer cancel()
	g := chatbot(x, func(ctx context.Context, _ llm.Request) (message.AIMessage, error) {
		cancel()
		return message.AI("Nobody is listening."), ctx.Err()
	})
	_, err := chat.RunChat(ctx, g, stored{said("m1", message.TypeHuman, "Hi.")})
	require.ErrorIs(x, err, context.Canceled, "RunChat's context was cancelled during the model call, but the model's context was not.")
}
