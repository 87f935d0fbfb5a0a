package delta_test

import (
	"context"
	"encoding/json"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/delta"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

type event = stream.Event[chat.State, chat.Update]

// heard runs node as one task for each input, all in one step.
func heard(t *testing.T, modes stream.Mode, node chat.Node, inputs ...string) []event {
	b := graph.New(chat.Reduce)
	b.AddNode("worker", node)
	b.AddEdge(graph.Start, "worker")
	b.AddEdge("worker", graph.End)
	g, err := b.Compile()
	require.NoError(t, err)
	var first chat.Step
	for i, input := range inputs {
		first.Next = append(first.Next, graph.Task{ID: i, Node: "worker", Input: json.RawMessage(input)})
	}
	var events []event
	run := func(ctx context.Context) iter.Seq2[chat.Step, error] { return g.Steps(ctx, first) }
	for e, err := range stream.Events(t.Context(), run, modes) {
		require.NoError(t, err)
		events = append(events, e)
	}
	return events
}

func talk(ctx context.Context) message.AIMessage {
	_, reply := delta.Begin(ctx)
	reply.Reasoning("")
	reply.Reasoning("Hm.")
	reply.Text("")
	reply.Text("Wait.")
	reply.Arguments(delta.Call{Index: 3, ID: "a", Tool: "read"}, "")
	reply.Arguments(delta.Call{Index: 4, ID: "b", Tool: "write"}, "{")
	reply.Arguments(delta.Call{Index: 3}, "")
	reply.Arguments(delta.Call{Index: 3}, "{}")
	return reply.End(message.AI("Wait."))
}

func talks(ctx context.Context, _ chat.State) (chat.Update, error) { return chat.Add(talk(ctx)), nil }

func TestAReaderGetsOnlyThePartsThatItAsksFor(t *testing.T) {
	for mode, want := range map[stream.Mode][]string{
		stream.Tokens:   {`"token":"Wait."}`},
		delta.Reasoning: {`"reasoning":"Hm."}`},
		delta.Arguments: {
			`"call_id":"a","tool":"read","arguments":""}`,
			`"call_id":"b","tool":"write","arguments":"{"}`,
			`"call_id":"a","tool":"read","arguments":"{}"}`,
		},
	} {
		var got []string
		for _, e := range heard(t, mode, talks, "1") {
			line, err := delta.JSON(e)
			require.NoError(t, err)
			got = append(got, strings.TrimPrefix(string(line), `{"node":"worker","task":0,"message_id":"`+e.MessageID+`",`))
		}
		assert.Equal(t, want, got)
	}
}

func TestTwoWorkersTokensCanBeToldApart(t *testing.T) {
	events := heard(t, stream.Tokens|stream.Updates, talks, `"Oslo"`, `"Lima"`)
	require.Len(t, events, 4)
	assert.NotEqual(t, events[0].MessageID, events[1].MessageID)
	for i, input := range []string{`"Oslo"`, `"Lima"`} {
		token, update := events[i], events[2+i]
		assert.Equal(t, graph.Task{ID: i, Node: "worker", Input: json.RawMessage(input)}, token.Task)
		assert.Equal(t, message.AI("Wait.").WithID(token.MessageID), update.Update.Messages[0])
	}
}

func TestMutingTokensSilencesTheWholeReply(t *testing.T) {
	events := heard(t, delta.All|stream.Progress, func(ctx context.Context, _ chat.State) (chat.Update, error) {
		ctx = stream.Mute(ctx, stream.Tokens)
		stream.Report(ctx, "busy")
		assert.Equal(t, message.AI("Wait."), talk(ctx), "a reply that nobody heard has no id reserved")
		return chat.Update{}, nil
	}, "1")
	require.Len(t, events, 1)
	assert.Equal(t, "busy", events[0].Text)
}

func TestAReplyThatIsUsedTwiceMakesTwoMessages(t *testing.T) {
	events := heard(t, stream.Tokens|stream.Updates, func(ctx context.Context, _ chat.State) (chat.Update, error) {
		cached := talk(ctx)
		return chat.Add(cached.Identified(), cached.Identified()), nil
	}, "1")
	stored := events[1].Update.Messages
	assert.Equal(t, events[0].MessageID, stored[0].MessageID())
	assert.NotEqual(t, stored[0].MessageID(), stored[1].MessageID())
}
