package chatstream_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chatstream"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/mock"
)

func TestAnnouncesBeforeTheWork(t *testing.T) {
	city := "Oslo"
	var order []string
	thread, _ := newThread(t, mock.Options{}, func(plain tool.Tool) tool.Tool {
		return chatstream.Announce(tool.Tool{Spec: plain.Spec, Run: func(ctx context.Context, args json.RawMessage) (string, error) {
			order = append(order, "the tool runs")
			return plain.Run(ctx, args)
		}})
	})
	var text string
	var failure error
	for event, err := range chatstream.StreamChat(t.Context(), thread, human("", "Weather in "+city+"?"), stream.Progress) {
		order, text, failure = append(order, "progress"), event.Text, err
	}
	require.NoError(t, failure, "StreamChat failed.")
	require.Equal(t, "progress, the tool runs", strings.Join(order, ", "), "Announce must report once, and then run the tool once.")
	require.Contains(t, text, "get_weather_for_location", "The report does not hold the tool's name.")
}

func TestAnnounceChangesNothingElse(t *testing.T) {
	offline, runs, args := errors.New("offline"), 0, `{"city":"Oslo"}`
	plain := tool.Tool{Spec: llm.ToolSpec{Name: "lookup", Description: "lookup"}, Run: func(_ context.Context, args json.RawMessage) (string, error) {
		runs++
		return string(args), offline
	}}
	announced := chatstream.Announce(plain)
	require.Equal(t, plain.Spec, announced.Spec, "Announce changed the tool's Spec.")
	got, err := announced.Run(t.Context(), json.RawMessage(args))
	require.ErrorIs(t, err, offline, "The tool's error was lost.")
	require.Equal(t, args, got, "The tool's arguments or its result were changed.")
}

func TestAReaderCanStopTheTool(t *testing.T) {
	var toolErr error
	ran := false
	thread, _ := newThread(t, mock.Options{}, func(plain tool.Tool) tool.Tool {
		announced := chatstream.Announce(tool.Tool{Spec: plain.Spec, Run: func(context.Context, json.RawMessage) (string, error) {
			ran = true
			return "Sunny.", nil
		}})
		return tool.Tool{Spec: plain.Spec, Run: func(ctx context.Context, args json.RawMessage) (text string, _ error) {
			text, toolErr = announced.Run(ctx, args)
			return text, toolErr
		}}
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for range chatstream.StreamChat(ctx, thread, human("", "Weather in Oslo?"), stream.Progress) {
		cancel()
	}
	require.False(t, ran, "The tool ran, though ctx ended during the report.")
	require.ErrorIs(t, toolErr, context.Canceled, "The announced tool did not return ctx.Err().")
}
