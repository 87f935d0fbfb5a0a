package chatstream_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chatstream"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

// newThread returns a new thread of the forecaster. Each tool goes through wrap,
// if that is not nil.
func newThread(t testing.TB, options mock.Options, wrap func(tool.Tool) tool.Tool) (conversation.Thread, *mock.Model) {
	t.Helper()
	model := mocktest.New(t, options)
	config, err := forecaster.Config(chunks.Model(wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "m", HTTP: model.HTTPClient()})))
	require.NoError(t, err, "The test could not make the forecaster.")
	for i := 0; wrap != nil && i < len(config.Tools); i++ {
		config.Tools[i] = wrap(config.Tools[i])
	}
	g, err := agent.Compile(config)
	require.NoError(t, err, "The test could not make the forecaster.")
	return conversation.In(g, new(store.Memory), "t"), model
}

func human(id, text string) []message.SerializedMessage {
	return []message.SerializedMessage{{ID: id, Type: message.TypeHuman, Content: message.Text(text)}}
}

func collect(events iter.Seq2[chatstream.Event, error]) (all []chatstream.Event, failures []error) {
	for event, err := range events {
		if err != nil {
			failures = append(failures, err)
		} else {
			all = append(all, event)
		}
	}
	return all, failures
}

func streamChat(x *exercisetest.T, thread conversation.Thread, input []message.SerializedMessage, modes stream.Mode) []chatstream.Event {
	events, failures := collect(chatstream.StreamChat(forecaster.WithUser(x.Context(), "1"), thread, input, modes))
	require.NoError(x, errors.Join(failures...), "StreamChat failed.")
	return events
}

func nodes(events []chatstream.Event) string {
	names := make([]string, len(events))
	for i, event := range events {
		names[i] = event.Node
	}
	return strings.Join(names, ", ")
}

func saved(t testing.TB, thread conversation.Thread) chat.Messages {
	t.Helper()
	status, err := thread.Status(context.Background())
	require.NoError(t, err, "The thread cannot be loaded.")
	return status.State.Messages
}

func TestExercise4_StreamsTwoTurns(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Given("two turns on one thread: \"what is the weather outside?\" and \"Are you sure?\"")
	x.Why("The caller sends only what is new. The thread supplies the rest, and the model node adds the system prompt.")
	thread, model := newThread(x, mock.Options{}, nil)
	first := streamChat(x, thread, human("", "what is the weather outside?"), stream.Updates)
	require.Equal(x, "model, tools, model, tools, model", nodes(first), "The first turn's updates are wrong.")
	require.Contains(x, message.Transcript(first[1].Update.Messages), "Florida", "The tools did not run under the caller's ctx, which holds the user.")
	require.Equal(x, "model, tools, model", nodes(streamChat(x, thread, human("", "Are you sure?"), stream.Updates)), "The second turn's updates are wrong.")
	var sizes []int
	for _, request := range model.Requests() {
		sizes = append(sizes, len(request.Messages))
	}
	x.Given("the thread holds\n%s", message.Transcript(saved(x, thread)))
	require.Equal(x, "[2 4 6 8 10]", fmt.Sprint(sizes), "The five requests to the model carried the wrong numbers of messages.")
}

func TestExercise4_StreamsTheModesAskedFor(t *testing.T) {
	x := exercisetest.Begin(t)
	reply := strings.Join(x.Words(4), " ")
	x.Given("the model replies %q, and the mode is Tokens", reply)
	x.Why("Each reader chooses what it hears.")
	thread, _ := newThread(x, mock.Options{Script: []mock.Reply{{Content: reply}}}, nil)
	var text strings.Builder
	for _, event := range streamChat(x, thread, human("", "Hello"), stream.Tokens) {
		require.Equal(x, stream.Tokens, event.Mode, "StreamChat yielded an event of a mode that was not asked for.")
		text.WriteString(event.Text)
	}
	require.Equal(x, reply, text.String(), "The tokens do not add up to the reply.")
}

func TestExercise4_KeepsIDs(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The reducer knows a message that is sent again only by its id.")
	thread, _ := newThread(x, mock.Options{}, nil)
	id := x.Word()
	input := append(human(id, "Hello"), human("", "My name is Ada")...)
	x.Given("%s", message.StoredTranscriptWithIDs(input))
	streamChat(x, thread, input, stream.Updates)
	got := saved(x, thread)
	require.Len(x, got, 3, "The thread must hold the two messages and one reply.")
	require.Equal(x, id, got[0].MessageID(), "The first message lost its id.")
}

func TestExercise4_RefusesBadInput(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Given("a human message, and then one of the type \"robot\"")
	x.Why("The log is for ever, so nothing may go in until all of the input is known to be good.")
	thread, _ := newThread(x, mock.Options{}, nil)
	input := append(human("", "Hello"), message.SerializedMessage{Type: "robot"})
	events, failures := collect(chatstream.StreamChat(t.Context(), thread, input, stream.Updates|stream.Values))
	x.Solved(errors.Join(failures...))
	require.Len(x, failures, 1, "StreamChat must yield exactly one error.")
	require.ErrorAs(x, failures[0], new(*message.FieldError), "The error is not the one from the conversion.")
	require.Empty(x, events, "StreamChat yielded events as well as the error.")
	require.Empty(x, saved(x, thread), "StreamChat changed the thread.")
}
