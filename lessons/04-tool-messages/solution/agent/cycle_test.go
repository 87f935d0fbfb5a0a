package agent_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/exercisetest"
)

type place struct {
	City string `json:"city"`
}

// weather returns a tool that notes each city in asked. It fails for Atlantis,
// and halts the run for Pompeii.
func weather(t testing.TB, asked *[]string) tool.Tool {
	made, err := tool.New("get_weather", "", func(_ context.Context, p place) (string, error) {
		*asked = append(*asked, p.City)
		switch p.City {
		case "Atlantis":
			return "", errors.New("station flooded")
		case "Pompeii":
			return "", graph.Halt(errors.New("leave now"))
		}
		return "Sunny in " + p.City, nil
	})
	require.NoError(t, err, "The test could not make its tool. Check exercise 4.1.")
	return made
}

func runTools(ctx context.Context, x *exercisetest.T, history ...message.BaseMessage) (update chat.Update, asked []string, err error) {
	box, err := tool.NewToolbox(weather(x, &asked))
	require.NoError(x, err, "NewToolbox failed.")
	update, err = agent.RunTools(box)(ctx, stateOf(x, history...))
	x.Solved(err)
	return update, asked, err
}

func TestExercise4_AnswersEveryCallInOrder(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A server refuses the next request unless every call has its own tool message, even one that failed.")
	cities := x.Cities(2)
	calls := []message.ToolCall{weatherCall("call_3", cities[0]), weatherCall("call_1", "Atlantis"), weatherCall("call_2", cities[1])}
	update, _, err := runTools(x.Context(), x, message.Human("Rain?"), message.AI("", calls...))
	require.NoError(x, err, "The tools node failed.")
	var got []string
	for _, m := range update.Messages {
		answer, ok := m.(message.ToolMessage)
		require.True(x, ok, "The update holds a %T. It should hold only the tool messages.", m)
		x.True(answer.ID != "", "A tool message has no id of its own, so the reducer will refuse it. Make the update with chat.Add.")
		got = append(got, answer.ToolCallID)
	}
	require.Equal(x, "call_3 call_1 call_2", strings.Join(got, " "), "The update does not answer each call once, in the order of the calls.")
}

func TestExercise4_RunsOnlyOpenCalls(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("From lesson 07 on, a call can be answered before the tools node starts. Running it again would repeat what it does.")
	cities := x.Cities(3)
	old, done, open := weatherCall("call_1", cities[0]), weatherCall("call_2", cities[1]), weatherCall("call_3", cities[2])
	update, asked, err := runTools(x.Context(), x, message.Human("Rain?"), message.AI("", old), old.Result("No."), message.AI("", done, open), done.Result("No."))
	require.NoError(x, err, "The tools node failed.")
	require.Equal(x, message.Transcript(list{open.Result("Sunny in " + cities[2])}), message.Transcript(update.Messages), "The update should answer call_3 alone.")
	require.Equal(x, cities[2:], asked, "The tool ran for the wrong cities.")
}

func TestExercise4_TheToolsNodeFailsIfAnswerDoes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Answer fails only when the run must stop, so nothing more may start.")
	_, asked, err := runTools(x.Context(), x, message.AI("", weatherCall("call_1", "Pompeii"), weatherCall("call_2", x.City())))
	require.ErrorIs(x, err, graph.ErrHalt, "The first call halts the run, but the node did not return that error.")
	require.Equal(x, []string{"Pompeii"}, asked, "A tool ran after the run was halted.")

	ctx, cancel := context.WithCancel(x.Context())
	cancel()
	_, _, err = runTools(ctx, x, message.AI("", weatherCall("call_1", x.City())))
	require.ErrorIs(x, err, context.Canceled, "The node's context had ended. Was it passed to Answer?")
}

func TestExercise4_RoutesOnOpenCalls(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Text and the finish reason prove nothing: some servers say stop beside a call. Only an open call means that there is work to do.")
	a, b := weatherCall("call_1", x.City()), weatherCall("call_2", x.City())
	finished := func(reason string, m message.AIMessage) message.AIMessage { m.FinishReason = reason; return m }
	for _, c := range []struct {
		history    list
		want, what string
	}{
		{list{finished("tool_calls", message.AI("", a))}, agent.ToolsNode, "A call is open."},
		{list{finished("stop", message.AI("Sunny."))}, graph.End, "There is no call."},
		{list{finished("stop", message.AI("", a))}, agent.ToolsNode, `The finish reason is "stop", but a call is open.`},
		{list{finished("tool_calls", message.AI("Let me check.", a))}, agent.ToolsNode, "The reply has text, but a call is open."},
		{list{finished("tool_calls", message.AI("Sunny."))}, graph.End, `The finish reason is "tool_calls", but there is no call.`},
		{list{message.AI("", a, b), a.Result("Sunny.")}, agent.ToolsNode, "call_2 is still open."},
		{list{message.AI("", a), a.Result("Sunny.")}, graph.End, "Every call has its answer."},
		{nil, graph.End, "There are no messages."},
	} {
		var got string
		state := stateOf(x, c.history...)
		require.NotPanics(x, func() { got = agent.Route(state) }, "Route panicked. %s", c.what)
		require.Equal(x, c.want, got, "Route went the wrong way. %s", c.what)
	}
}

func TestExercise4_GoesRoundUntilTheModelIsDone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The model must read each result, and may then ask for more. Only a reply without calls ends the turn.")
	for rounds := range 3 {
		x.Given("a model that asks for tools %d times, and then answers", rounds)
		asks := 0
		model := func(context.Context, chat.State) (chat.Update, error) {
			if asks++; asks > rounds {
				return chat.Add(message.AI("Sunny.")), nil
			}
			return chat.Add(message.AI("", weatherCall(fmt.Sprint("call_", asks), "Oslo"))), nil
		}
		tools := func(context.Context, chat.State) (chat.Update, error) {
			return chat.Add(weatherCall(fmt.Sprint("call_", asks), "Oslo").Result("Sunny.")), nil
		}
		b := agent.Cycle(model, tools)
		require.NotNil(x, b, "Cycle returned no builder.")
		g, err := b.Compile()
		require.NoError(x, err, "Cycle's graph does not compile.")
		var path []string
		for step, err := range g.Start(chat.Add(message.Human("Rain?")))(x.Context()) {
			require.NoError(x, err, "The run failed after: %s", path)
			for _, write := range step.Writes {
				path = append(path, draw.Name(write.Node))
			}
		}
		require.Equal(x, "Start model"+strings.Repeat(" tools model", rounds), strings.Join(path, " "), "The run took the wrong path.")
		require.Equal(x, 1, len(b.Edges[agent.ModelNode]), "One router, and no other edge, should leave the model. Later lessons wrap it.")
	}
}

func TestExercise4_TheDrawingShowsTheWayOut(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A router may always choose End, but a drawing shows only what it lists. Without End the agent looks like an endless loop.")
	idle := func(context.Context, chat.State) (chat.Update, error) { return chat.Update{}, nil }
	b := agent.Cycle(idle, idle)
	require.NotNil(x, b, "Cycle did not return a builder.")
	g, err := b.Compile()
	require.NoError(x, err, "The builder that Cycle returned did not compile.")
	require.True(x, slices.Contains(g.Links(), graph.Link{From: agent.ModelNode, To: graph.End, Routed: true}), "The router after the model does not list graph.End.")
}
