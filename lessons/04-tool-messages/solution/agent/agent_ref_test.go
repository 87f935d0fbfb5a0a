package agent_test

import (
	"cmp"
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

// converse runs one turn against the mock, which refuses what a real server would.
func converse(t *testing.T, options mock.Options) (chat.State, []string, []mock.Request, error) {
	server := mocktest.New(t, options)
	var asked []string
	clock := tool.Must(tool.New("get_time", "", func(context.Context, struct{}) (string, error) { return "", nil }))
	g, err := agent.Compile(agent.Config{
		Model: wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: server.HTTPClient()}).Reply,
		Tools: []tool.Tool{weather(t, &asked), clock},
	})
	require.NoError(t, err)
	state, err := g.Start(chat.Add(message.Human("Rain?"))).Final(t.Context())
	return state, asked, server.Requests(), err
}

func calling(name, arguments string) mock.Reply {
	return mock.Reply{ToolCalls: []mock.Call{{Name: name, Arguments: arguments}}}
}

func TestAnOddReplyNeverSpoilsTheNextRequest(t *testing.T) {
	const noIDs = `{"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[
		{"id":"","type":"function","function":{"name":"get_weather","arguments":"{\"city\":\"Oslo\"}"}},
		{"id":"","type":"function","function":{"name":"get_weather","arguments":"{\"city\":\"Lima\"}"}}]}}]}`
	oslo := calling("get_weather", `{"city":"Oslo"}`).ToolCalls
	for name, c := range map[string]struct {
		reply     mock.Reply
		asked     []string
		arguments string // of the first call, as it is sent back
		failed    bool
	}{
		"text, a call and stop": {mock.Reply{Content: "Let me check.", ToolCalls: oslo, FinishReason: "stop"}, []string{"Oslo"}, `{"city":"Oslo"}`, false},
		"empty arguments":       {calling("get_time", ""), nil, "{}", false},
		"null arguments":        {calling("get_time", "null"), nil, "{}", false},
		"arguments cut short":   {calling("get_weather", `{"city":"Par`), nil, "{}", true},
		"an impossible name":    {calling("multi tool.use", "{}"), nil, "{}", true},
		"calls without ids":     {mock.Reply{Body: noIDs}, []string{"Oslo", "Lima"}, `{"city":"Oslo"}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			state, asked, requests, err := converse(t, mock.Options{Script: []mock.Reply{c.reply, {Content: "Done."}}})
			require.NoError(t, err)
			assert.Equal(t, c.asked, asked)
			assert.Equal(t, c.arguments, requests[1].Messages[1].ToolCalls[0].Arguments)
			assert.Equal(t, c.failed, state.Messages[2].(message.ToolMessage).IsError)
			assert.Equal(t, "Done.", state.Messages[len(state.Messages)-1].Text())
		})
	}
}

func TestAModelThatNeverStopsMeetsTheLimit(t *testing.T) {
	_, asked, requests, err := converse(t, mock.Options{Script: []mock.Reply{calling("get_weather", `{"city":"Oslo"}`)}, RepeatLast: true})
	assert.ErrorIs(t, err, graph.ErrStepLimit)
	assert.ErrorContains(t, err, "after 50 rounds: raise MaxRounds")
	assert.Len(t, requests, 51)
	assert.Len(t, asked, 50)
}

func TestNewRefusesABadConfig(t *testing.T) {
	_, err := agent.Compile(agent.Config{})
	assert.ErrorContains(t, err, "needs a Model")
	_, err = agent.Compile(agent.Config{Model: replying(message.AI("Hi."), nil), Tools: []tool.Tool{{}}})
	assert.ErrorContains(t, err, "tool name")
}

func TestMaxRounds(t *testing.T) {
	var asked []string
	turn := func(maxRounds, stepLimit, rounds int, input ...message.BaseMessage) (chat.State, error) {
		model := func(context.Context, llm.Request) (message.AIMessage, error) {
			if rounds--; rounds < 0 {
				return message.AI("Done."), nil
			}
			return message.AI("", weatherCall("call_1", "Oslo")), nil
		}
		b, err := agent.New(agent.Config{Model: model, Tools: []tool.Tool{weather(t, &asked)}, MaxRounds: maxRounds})
		require.NoError(t, err)
		b.Limit = cmp.Or(stepLimit, b.Limit)
		g, err := b.Compile()
		require.NoError(t, err)
		return g.Start(chat.Add(append(input, message.Human("Rain?"))...)).Final(t.Context())
	}
	state, err := turn(2, 0, 3)
	require.ErrorIs(t, err, graph.ErrStepLimit)
	assert.NotContains(t, err.Error(), "cycle")
	assert.Empty(t, agent.OpenCalls(state.Messages))
	_, err = turn(2, 0, 2, state.Messages...)
	assert.NoError(t, err, "a new turn has its own rounds")
	_, err = turn(math.MaxInt, 0, 60)
	assert.NoError(t, err)
	_, err = turn(0, 200, 60)
	assert.NoError(t, err, "a step limit of the caller's own replaces the default")
	_, err = agent.New(agent.Config{Model: replying(message.AI("Hi."), nil), MaxRounds: -1})
	assert.ErrorContains(t, err, "MaxRounds")
}
