package supervisor_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/supervisor"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

// helper returns the tool ask_helper, whose agent is a chatbot on model.
func helper(x *exercisetest.T, model llm.Model) tool.Tool {
	g, err := chat.NewChatbot(model)
	require.NoError(x, err, "The test's agent did not compile.")
	ask, err := supervisor.AsTool("helper", "Helps.", g)
	require.NoError(x, err, "AsTool failed.")
	return ask
}

// echo replies with the whole conversation that it was sent.
func echo(_ context.Context, request llm.Request) (message.AIMessage, error) {
	var heard []string
	for _, m := range request.Messages {
		heard = append(heard, fmt.Sprintf("%s: %s", m.Type(), m.Text()))
	}
	return message.AI(fmt.Sprint("I heard ", heard)), nil
}

// delegates is a model that calls the named tool once for each request, then stops.
func delegates(name string, requests ...string) llm.Model {
	return func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		if request.Messages[len(request.Messages)-1].Type() == message.TypeTool {
			return message.AI("Done."), nil
		}
		var calls []message.ToolCall
		for i, text := range requests {
			calls = append(calls, message.NewToolCall(fmt.Sprint("call_", i+1), name, fmt.Sprintf(`{"request":%q}`, text)))
		}
		return message.AI("", calls...), nil
	}
}

// results has a supervisor call ask with each request, and returns the tool messages.
func results(x *exercisetest.T, ask tool.Tool, requests ...string) []message.ToolMessage {
	g, err := supervisor.New(agent.Config{Model: delegates(ask.Spec.Name, requests...), Tools: []tool.Tool{ask}})
	require.NoError(x, err, "The supervisor did not compile.")
	state, err := conversation.In(g, new(store.Memory), "main").Start(chat.Add(message.Human("Get help."))).Final(x.Context())
	x.Given("%s", message.Transcript(state.Messages))
	require.NoError(x, err, "The supervisor's run failed.")
	var found []message.ToolMessage
	for _, m := range state.Messages {
		if m, ok := m.(message.ToolMessage); ok {
			found = append(found, m)
		}
	}
	require.Len(x, found, len(requests), "Each call needs one tool message.")
	return found
}

func TestExercise4_DescribesTheAgent(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A name and a description are all that the supervisor's model knows of an agent.")
	name, description := x.Word(), "Knows all about "+x.City()+"."
	g, err := chat.NewChatbot(echo)
	require.NoError(x, err, "The test's agent did not compile.")
	ask, err := supervisor.AsTool(name, description, g)
	require.NoError(x, err, "AsTool failed.")
	require.Equal(x, "ask_"+name, ask.Spec.Name, "The tool has the wrong name.")
	require.Equal(x, description, ask.Spec.Description, "The tool has the wrong description.")
	require.Contains(x, string(ask.Spec.Parameters), `"request"`, "The tool's arguments are not a Job.")
}

func TestExercise4_EachCallIsAConversationOfItsOwn(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The agent gets one request, and the supervisor one answer. That keeps both histories short.")
	cities := x.Cities(2)
	for i, got := range results(x, helper(x, echo), cities...) {
		require.Equal(x, "I heard [human: "+cities[i]+"]", got.Text(), "The result of %s is not the agent's answer to that request alone.", got.ToolCallID)
	}
}

func TestExercise4_FailuresAreNewsForTheModel(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The supervisor can ask again, ask another agent or tell the user, but only if it hears what went wrong.")
	offline := errors.New(x.City() + " is offline")
	for _, c := range []struct {
		request string
		model   llm.Model
		want    error
	}{
		{"Help.", func(context.Context, llm.Request) (message.AIMessage, error) { return message.AIMessage{}, offline }, offline},
		{"Help.", func(context.Context, llm.Request) (message.AIMessage, error) { return message.AI(" \n"), nil }, supervisor.ErrNoAnswer},
		{"", echo, supervisor.ErrNoRequest},
		{" \n", echo, supervisor.ErrNoRequest},
	} {
		got := results(x, helper(x, c.model), c.request)[0]
		require.True(x, got.IsError, "The call should have failed with: %v", c.want)
		require.Contains(x, got.Text(), c.want.Error(), "The tool message does not give the cause.")
	}
}

func TestExercise4_NeedsATaskForEachCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A task that pauses runs again from its first line, along with any other calls that it holds.")
	x.Given("the supervisor was not split with percall.Split")
	g, err := agent.Compile(agent.Config{Model: delegates("ask_helper", "Help."), Tools: []tool.Tool{helper(x, echo)}})
	require.NoError(x, err, "The supervisor did not compile.")
	_, err = g.Start(chat.Add(message.Human("Get help."))).Final(x.Context())
	require.ErrorIs(x, err, supervisor.ErrSharedTask, "The run did not stop with ErrSharedTask. Is it marked with graph.Halt?")
	require.ErrorIs(x, err, graph.ErrHalt, "The error is not marked with graph.Halt.")
}

func TestExercise4_APauseInsideReachesTheUser(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The question is asked by a tool, in an agent, in a tool. Every layer must hand it up, and none may start over.")
	city, server := x.City(), mocktest.New(x, mock.Options{})
	var sent []string
	model := wire.New(wire.Config{BaseURL: "http://mock.invalid/v1", Model: "mock", HTTP: server.HTTPClient()}).Reply
	g, err := supervisor.Desk(model, func(_ context.Context, a alert.Alert) error { sent = append(sent, a.City); return nil })
	require.NoError(x, err, "The weather desk did not compile.")
	thread := conversation.In(g, new(store.Memory), "main")

	state, err := thread.Start(chat.Add(message.Human("Send a storm alert for " + city + "."))).Final(x.Context())
	x.Given("%s", message.Transcript(state.Messages))
	require.True(x, interrupt.Paused(err), "The run did not pause for approval. Its error: %v", err)
	waiting, err := interrupt.Pending(x.Context(), thread)
	require.NoError(x, err, "Pending failed.")
	require.Len(x, waiting, 1, "The supervisor's thread should have one question.")
	require.Contains(x, waiting[0].ID, "/alerter/", "The child does not run under the agent's name.")
	require.Empty(x, sent, "The alert went out before anyone approved it.")

	_, err = interrupt.Resume(thread, interrupt.Answers{waiting[0].ID: json.RawMessage(`{"approve":true}`)}).Final(x.Context())
	require.NoError(x, err, "The run did not finish after the approval.")
	require.Equal(x, []string{city}, sent, "The alert should go out once.")
	require.Equal(x, 4, len(server.Requests()), "Each of the two agents should ask its model twice.")
}
