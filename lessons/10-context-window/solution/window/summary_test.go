package window_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise5_SummarisesTurns(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The previous summary is the only trace of the oldest turns. Through says where the next summary starts.")
	old, word := history("h2 a2 h3 a3"), x.Word()
	for _, previous := range []*chat.Summary{nil, {Text: "They are in " + x.City() + ".", Through: "a1"}} {
		x.Given("previous  %+v\n%s", previous, show(old))
		var sent []llm.Request
		model := func(_ context.Context, request llm.Request) (message.AIMessage, error) {
			sent = append(sent, request)
			return message.AI(word), nil
		}
		want := []llm.Request{window.SummaryRequest(previous, old, 500)}
		got, err := window.Summarise(x.Context(), model, previous, old, 500)
		require.NoError(x, err, "Summarise failed.")
		require.Equal(x, &chat.Summary{Text: word, Through: "a3"}, got, "Summarise returned the wrong summary.")
		require.Equal(x, want, sent, "The model should get SummaryRequest's request, once.")
		require.True(x, previous == nil || previous.Through == "a1", "Summarise changed previous, which belongs to an earlier state.")
	}
}

func TestExercise5_RefusesAMissingSummary(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A blank summary would take the place of every turn that it covers.")
	offline := errors.New("the model is offline")
	for _, c := range []struct {
		reply     string
		err, want error
	}{{"", offline, offline}, {"", nil, llm.ErrEmpty}, {" \n", nil, llm.ErrEmpty}} {
		x.Given("the model returns the text %q and the error %v", c.reply, c.err)
		model := func(context.Context, llm.Request) (message.AIMessage, error) { return message.AI(c.reply), c.err }
		_, err := window.Summarise(x.Context(), model, nil, history("h1 a1"), 500)
		require.ErrorIs(x, err, c.want, "Summarise returned the wrong error.")
	}
}

func TestExercise5_KeepsTheSummaryOffThePage(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A streaming model sends its tokens to whoever reads the run. The user would see the summary typed out as if it were the answer.")
	x.Given("a model that streams a token, and reports progress")
	model := func(ctx context.Context, _ llm.Request) (message.AIMessage, error) {
		stream.Token(ctx, "a token")
		stream.Report(ctx, "progress")
		return message.AI("A summary."), nil
	}
	b := graph.New(chat.Reduce)
	b.AddNode("summary", func(ctx context.Context, _ chat.State) (chat.Update, error) {
		summary, err := window.Summarise(ctx, model, nil, history("h1 a1"), 500)
		return chat.Update{Summary: summary}, err
	})
	b.AddEdge(graph.Start, "summary")
	g, err := b.Compile()
	require.NoError(x, err)
	var heard []string
	for event, err := range stream.Events(x.Context(), g.Start(chat.Update{}), stream.Tokens|stream.Progress) {
		require.NoError(x, err, "Summarise failed.")
		heard = append(heard, event.Text)
	}
	require.Equal(x, []string{"progress"}, heard, "The reader should hear the progress and no token.")
}

func TestExercise5_PutsTheSummaryInPlaceOfOldTurns(t *testing.T) {
	x := exercisetest.Begin(t)
	for _, c := range []struct{ from, through, want, why string }{
		{"s h1 a1 h2 a2 h3 c3 t3", "a1", "h2 a2 h3 c3 t3", "The summary stands for what it covers, and the rest is sent word for word."},
		{"h1 a1 h2", "a1", "h2", "An agent need not have a system prompt."},
		{"s1 s2 h1 a1 h2", "a1", "h2", "Some servers take only one system message."},
		{"s h2 a2 h3", "a1", "h2 a2 h3", "The message that the summary goes through has been removed, but its facts still hold."},
		{"s h1 a1 h2 c2 t2", "c2", "h1 a1 h2 c2 t2", "The current turn is always sent whole."},
	} {
		all, summary := history(c.from), &chat.Summary{Text: "They like " + x.Word() + ".", Through: c.through}
		x.Given("%s\n\nThe summary goes through %s.", show(all), c.through)
		x.Why(c.why)
		got := window.WithSummary(all, summary)
		require.True(x, len(got) > 0 && got[0].Type() == message.TypeSystem, "The result does not begin with a system message.")
		require.Equal(x, c.want, ids(got[1:]), "The wrong messages follow the system message.")
		var prompt strings.Builder
		for _, m := range window.Split(all).Prompt {
			prompt.WriteString(m.Text() + "\n\n")
		}
		require.Equal(x, prompt.String()+window.SummaryHeading+summary.Text, got[0].Text(),
			"The system message should hold each text of the prompt and a blank line, then the heading and the summary.")
		require.Equal(x, history(c.from), all, "WithSummary changed the slice that it was given.")
	}

	x.Given("a nil summary")
	x.Why("A short thread has no summary yet.")
	require.Equal(x, history("s1 s2 h1 a1 h2"), window.WithSummary(history("s1 s2 h1 a1 h2"), nil), "With no summary the messages should stay as they are.")
}
