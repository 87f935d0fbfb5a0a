package stream_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"testing"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/exercisetest"
)

// heard reads a whole stream, and returns its events in words and its error.
func heard(x *exercisetest.T, events iter.Seq2[event, error]) (string, error) {
	got, err := collect(events)
	x.Solved(err)
	return show(got...), err
}

func TestExercise7_SendsWhatWasAskedForInOrder(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A page shows a reply's tokens, and replaces them when the update comes. A token that came later would be shown twice.")
	w := x.Word()
	run := chain(x, func(ctx context.Context, _ string) (word, error) {
		stream.Report(ctx, "busy")
		stream.Token(ctx, w)
		return word(w), nil
	}, says("")).Start("")
	first, last := event{Mode: stream.Values}, event{Mode: stream.Values, State: w}
	report, token := event{Mode: stream.Progress, Node: "a", Text: "busy"}, event{Mode: stream.Tokens, Node: "a", Text: w}
	fromA, fromB := event{Mode: stream.Updates, Node: "a", Update: word(w)}, event{Mode: stream.Updates, Node: "b"}
	for _, c := range []struct {
		name  string
		modes stream.Mode
		want  []event
	}{
		{"Updates", stream.Updates, []event{fromA, fromB}},
		{"Values", stream.Values, []event{first, last}},
		{"Tokens", stream.Tokens, []event{token}},
		{"Updates|Values|Tokens|Progress", stream.Updates | stream.Values | stream.Tokens | stream.Progress, []event{first, report, token, fromA, last, fromB}},
	} {
		events := stream.Events(x.Context(), run, c.modes)
		for _, time := range []string{"first", "second"} {
			x.Given("the input is empty\nnode a reports \"busy\", sends the token %q and returns it\nnode b changes nothing\nthe reader asks for %s, and ranges for the %s time", w, c.name, time)
			got, err := heard(x, events)
			x.NoError(err, "The stream of a good run ended in an error.")
			exercisetest.Equal(x, show(c.want...), got, "The reader got the wrong events.")
		}
	}
}

func TestExercise7_AnErrorComesAfterWhatFinished(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A task that finished is saved, and a resumed run will not report it. This is the reader's only chance to hear of it.")
	w, offline := x.Word(), errors.New("offline")
	x.Given("in one step, node a returns %q and node b fails", w)
	run := func(context.Context) iter.Seq2[step, error] {
		return func(yield func(step, error) bool) {
			if yield(step{State: "in"}, nil) {
				yield(step{State: "in", Writes: []write{{Node: "a", Update: word(w)}}}, offline)
			}
		}
	}
	got, err := heard(x, stream.Events(x.Context(), run, stream.Updates|stream.Values))
	x.ErrorIs(err, offline, "The run's error did not come last.")
	want := show(event{Mode: stream.Values, State: "in"}, event{Mode: stream.Updates, Node: "a", Update: word(w)})
	exercisetest.Equal(x, want, got, "The failed step should give its updates, and no value: its state does not hold them.")
}

func TestExercise7_TheRunWaitsForItsReader(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reader that sees a tool call and leaves must be in time to stop the tool.")
	x.Given("a run of three steps, which does not look at its context\nthe reader leaves at the first event")
	taken := 0
	run := func(context.Context) iter.Seq2[step, error] {
		return func(yield func(step, error) bool) {
			for taken = 1; taken < 3 && yield(step{Writes: []write{{Node: "a", Update: "sun"}}}, nil); {
				taken++
			}
		}
	}
	events := stream.Events(x.Context(), run, stream.Updates)
	x.True(taken == 0, "The run began before the reader's loop did.")
	for _, err := range events {
		x.Solved(err)
		break
	}
	exercisetest.Equal(x, 1, taken, "The number of steps that the run took is wrong.")
}

func TestExercise7_LeavingAtATokenStopsTheNode(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A model goes on writing, and you go on paying, until the node's context ends.")
	x.Given("a node sends a token, and then looks at its context\nthe reader leaves at that token")
	type key struct{}
	var ended error
	var inherited bool
	g := chain(x, func(ctx context.Context, _ string) (word, error) {
		stream.Token(ctx, "sun")
		ended, inherited = ctx.Err(), ctx.Value(key{}) != nil
		return "", ended
	})
	for _, err := range stream.Events(context.WithValue(x.Context(), key{}, true), g.Start(""), stream.Tokens) {
		x.Solved(err)
		break
	}
	x.True(inherited, "The node did not run under a child of ctx: it lacks its values, such as the user's id.")
	x.ErrorIs(ended, context.Canceled, "The node's context had not ended.")
}

func TestExercise7_NodesMaySendFromManyGoroutines(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("In lesson 11 several tools report at once. The reader's loop must still get one event at a time.")
	const senders = 8
	x.Given("a node starts %d goroutines, and each sends a token", senders)
	var want []string
	for i := range senders {
		want = append(want, fmt.Sprint(x.Word(), i))
	}
	g := chain(x, func(ctx context.Context, _ string) (word, error) {
		var all sync.WaitGroup
		for _, text := range want {
			all.Go(func() { stream.Token(ctx, text) })
		}
		all.Wait()
		return "", nil
	})
	var got []string
	for e, err := range stream.Events(x.Context(), g.Start(""), stream.Tokens) {
		x.NoError(err, "The stream of a good run ended in an error.")
		got = append(got, e.Text)
	}
	slices.Sort(want)
	slices.Sort(got)
	exercisetest.Equal(x, want, got, "The reader did not get each token once.")
}

func TestExercise7_APanicInTheRunIsAnError(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The run is on a goroutine of its own. Nobody else can recover there, so one bad store would end the whole server.")
	x.Given("the run panics outside any node")
	run := func(context.Context) iter.Seq2[step, error] { panic("the store has a bug") }
	_, err := heard(x, stream.Events(x.Context(), run, stream.Updates))
	x.True(errors.As(err, new(*graph.PanicError)), "The stream did not end in the error that graph.Catch makes.")
}
