package stream_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

const everything = stream.Updates | stream.Values | stream.Tokens | stream.Progress | stream.Nested

func talks(ctx context.Context, _ string) (word, error) {
	stream.Report(ctx, "busy")
	stream.Token(ctx, "")
	stream.Token(stream.Mute(ctx, stream.Tokens), "muted")
	stream.Token(ctx, "su")
	return "sun", nil
}

func TestModesChooseEvents(t *testing.T) {
	run := chain(t, talks).Start("in")
	for modes, want := range map[stream.Mode]string{
		0:               "(no events)",
		stream.Tokens:   `token "su" from a`,
		stream.Progress: `progress "busy" from a`,
		everything:      "value \"in\"\nprogress \"busy\" from a\ntoken \"su\" from a\nupdate \"sun\" from a\nvalue \"in sun\"",
	} {
		events := stream.Events(t.Context(), run, modes)
		for range 2 { // ranging again runs it again
			got, err := collect(events)
			require.NoError(t, err)
			assert.Equal(t, want, show(got...))
		}
	}
	state, err := run.Final(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "in sun", state, "a node can talk with nobody listening")
}

func TestEventsOfAGraphInsideANode(t *testing.T) {
	inner := chain(t, says("cold"), talks)
	outer := chain(t, func(ctx context.Context, _ string) (word, error) {
		for s, err := range inner.Start("")(ctx) {
			if err = errors.Join(err, stream.Forward(ctx, s)); err != nil {
				return "", err
			}
		}
		return "", nil
	})
	got, err := collect(stream.Events(t.Context(), outer.Start(""), stream.Tokens|stream.Nested))
	require.NoError(t, err)
	path := []graph.Task{{Node: "a"}}
	assert.Equal(t, []event{
		{Mode: stream.Nested, Node: "a", Path: path, Data: []byte(`"cold"`)},
		{Mode: stream.Tokens, Node: "b", Task: graph.Task{Node: "b"}, Path: path, Text: "su"},
		{Mode: stream.Nested, Node: "b", Path: path, Data: []byte(`"sun"`)},
	}, got)
}

func BenchmarkToken(b *testing.B) {
	b.ReportAllocs()
	g := chain(b, func(ctx context.Context, _ string) (word, error) {
		for range b.N {
			stream.Token(ctx, "sun")
		}
		return "", nil
	})
	tokens := 0
	for range stream.Events(b.Context(), g.Start(""), stream.Tokens) {
		tokens++
	}
	require.Equal(b, b.N, tokens)
}
