package agent_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/shared/exercisetest"
)

type list = []message.BaseMessage

func weatherCall(id, city string) message.ToolCall {
	return message.NewToolCall(id, "get_weather", `{"city":"`+city+`"}`)
}

func stateOf(x *exercisetest.T, history ...message.BaseMessage) chat.State {
	x.Given("%s", message.Transcript(history))
	return chat.State{Messages: chat.Add(history...).Messages}
}

func replying(reply message.AIMessage, err error) llm.Model {
	return func(context.Context, llm.Request) (message.AIMessage, error) { return reply, err }
}

// added runs the model node on a model that gives reply, and returns what it adds.
func added(x *exercisetest.T, reply message.AIMessage) message.AIMessage {
	state := stateOf(x, message.Human("Rain?"))
	x.Given("the model replies\n%s", message.Transcript(list{reply}))
	update, err := agent.CallModel(replying(reply, nil), "Be brief.", nil)(x.Context(), state)
	require.NoError(x, err, "The node failed on a good reply.")
	if len(update.Messages) != 1 || update.Messages[0].Type() != message.TypeAI {
		x.Mismatch("the reply alone", message.Transcript(update.Messages), "The update does not hold just the reply.")
	}
	got, ok := update.Messages[0].(message.AIMessage)
	require.True(x, ok, "The update holds a %T, not a message.AIMessage.", update.Messages[0])
	return got
}

func TestExercise3_ReturnsOnlyTheReply(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Whatever is in the update enters the state. A system prompt there would be sent twice in the next request.")
	call := weatherCall("call_1", x.City())
	for _, reply := range []message.AIMessage{message.AI("Only " + x.Word() + "."), message.AI("", call), message.AI("Let me check.", call)} {
		reply.Usage.TotalTokens, reply.FinishReason = 42, "stop"
		got := added(x, reply)
		got.ID = ""
		require.Equal(x, reply, got, "Apart from its id, this is not the model's reply.")
	}
}

func TestExercise3_SendsThePromptTheConversationAndTheTools(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A model remembers nothing. Every request needs the prompt, once, and the tools.")
	tools := []llm.ToolSpec{{Name: "get_" + x.Word()}, {Name: "get_time"}}
	for _, system := range []string{"Talk about " + x.Word() + ".", ""} {
		var requests []llm.Request
		node := agent.CallModel(func(_ context.Context, request llm.Request) (message.AIMessage, error) {
			requests = append(requests, request)
			return message.AI("Yes."), nil
		}, system, tools)
		history := list{message.Human("Rain in " + x.City() + "?"), message.AI("No."), message.Human("Sure?")}
		for i, n := range []int{1, 3} {
			state := stateOf(x, history[:n]...)
			state.Messages = slices.Grow(state.Messages, 4) // room for an insert to do harm
			_, err := node(x.Context(), state)
			require.NoError(x, err, "The node failed on a good reply.")
			want := history[:n]
			require.Equal(x, message.Transcript(want), message.Transcript(state.Messages), "The node changed the state that it was given.")
			if system != "" {
				want = append(list{message.System(system)}, want...)
			}
			require.Equal(x, i+1, len(requests), "The model was not called once for each run of the node.")
			require.Equal(x, message.Transcript(want), message.Transcript(requests[i].Messages), "With the system prompt %q, request %d has the wrong messages.", system, i+1)
			require.Equal(x, tools, requests[i].Tools, "The request does not offer the tools.")
		}
	}
}

func TestExercise3_MakesIDsSafe(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Some servers leave ids out or repeat them. A repeated message id overwrites history, and calls that share an id cannot be answered apart.")
	reply := message.AI("", weatherCall("", "Oslo"), weatherCall("", "Lima"))
	reply.ID = "reply_1"
	first, second := added(x, reply), added(x, reply)
	x.Given("the model gives this reply twice, each time with the id reply_1\n%s", message.Transcript(list{reply}))
	require.False(x, first.ID == second.ID, "Both replies went into the state as %s. Did the reply go through its Identified method?", first.ID)
	require.Equal(x, 2, len(first.ToolCalls), "The reply lost a call.")
	require.False(x, first.ToolCalls[0].ID == first.ToolCalls[1].ID, "The two calls did not get ids of their own. Did the reply go through its Identified method?")
}

func TestExercise3_FailsWithoutAUsableReply(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Servers refuse an AI message with neither text nor calls. Once in the state, it would be sent with every later request.")
	state, down := stateOf(x, message.Human("Rain?")), errors.New("the server is down")
	_, err := agent.CallModel(replying(message.AIMessage{}, down), "", nil)(x.Context(), state)
	require.ErrorIs(x, err, down, "The model failed, but the node did not return its error.")
	for _, text := range []string{"", " \n\n"} {
		x.Given("the model replies %q, with no calls", text)
		_, err = agent.CallModel(replying(message.AI(text), nil), "", nil)(x.Context(), state)
		require.ErrorIs(x, err, llm.ErrEmpty, "The reply was Blank, and the node did not refuse it.")
	}
}

func TestExercise3_PassesItsContextOn(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The context is how a model call is stopped when the user leaves.")
	ctx, cancel := context.WithCancel(x.Context())
	defer cancel()
	_, err := agent.CallModel(func(ctx context.Context, _ llm.Request) (message.AIMessage, error) {
		cancel()
		return message.AI("Nobody is listening."), ctx.Err()
	}, "", nil)(ctx, stateOf(x, message.Human("Rain?")))
	require.ErrorIs(x, err, context.Canceled, "The node's context was cancelled, but the model's was not.")
}
