package structured_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

func TestExercise5_NeverReturnsLastTurnsAnswer(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The routers end a turn as soon as the state has an answer. They cannot tell which turn it belongs to.")
	cities := x.Cities(2)
	thread, _ := start(x, structured.New[report], mock.Options{Script: []mock.Reply{
		answering(reportOn(cities[0])), answering(`{}`), answering(reportOn(cities[1])),
	}})
	_, err := say(x, thread, cities[0]+"?")
	require.NoError(x, err, "The first turn failed.")
	state, err := say(x, thread, cities[1]+"?")
	x.Given("%s", message.Transcript(state.Messages))
	require.NoError(x, err, "The second turn failed.")
	require.Equal(x, reportOn(cities[1]), string(state.StructuredResponse), "The second turn ended with the wrong answer.")
}

func TestExercise5_ClearsOnlyWhenATurnBegins(t *testing.T) {
	x := exercisetest.Begin(t)
	old, fresh := reportOn("Oslo"), reportOn("Lima")
	question, result := message.Human("Lima?"), lookUp("call_1", "Lima").Result("Fog.")
	for _, c := range []struct {
		update    chat.Update
		want, why string
	}{
		{chat.Add(question), "", "A turn that fails must not seem to have last turn's answer."},
		{chat.Add(result, question, message.System("Be brief.")), "", "Input can be several messages, and the human one can be anywhere."},
		{chat.Add(result), old, "A tool can run after the answer, if one reply asked for both."},
		{chat.Add(message.AI("Fog."), message.System("Be brief.")), old, "Only a human message begins a turn."},
		{chat.Update{}, old, "An empty update changes nothing."},
		{chat.Update{Messages: chat.Add(question).Messages, StructuredResponse: []byte(fresh)}, fresh, "In lesson 14 one update can hold a whole turn."},
	} {
		x.Given("the state's answer   %s\nthe update's answer  %s\nthe update's messages:\n%s", old, cmp.Or(string(c.update.StructuredResponse), "(none)"), message.Transcript(c.update.Messages))
		x.Why(c.why)
		state, err := structured.Reduce(chat.State{StructuredResponse: []byte(old)}, c.update)
		require.NoError(x, err, "Reduce failed.")
		require.Equal(x, c.want, string(state.StructuredResponse), "The new state has the wrong StructuredResponse.")
		require.Equal(x, c.want == "", state.StructuredResponse == nil, "With no answer, StructuredResponse must be nil and not just empty.")
		require.Equal(x, message.Transcript(c.update.Messages), message.Transcript(state.Messages), "Reduce did not add the update's messages.")
	}

	x.Given("an update that removes a message that is not there")
	x.Why("All of chat.Reduce's rules still hold.")
	_, err := structured.Reduce(chat.State{}, chat.Add(chat.Remove{ID: "m1"}))
	require.ErrorIs(x, err, chat.ErrUnknownID, "Reduce lost chat.Reduce's error.")
}

func named(node string) string {
	if node == graph.End {
		return "graph.End"
	}
	return node
}

func TestExercise5_Routes(t *testing.T) {
	x := exercisetest.Begin(t)
	open := chat.Messages{message.AI("", lookUp("call_1", x.City()))}
	answer := []byte(reportOn(x.City()))
	for _, c := range []struct {
		state                  chat.State
		afterModel, afterTools string
	}{
		{chat.State{Messages: refused(1)}, agent.ModelNode, agent.ModelNode},
		{chat.State{StructuredResponse: answer}, graph.End, graph.End},
		{chat.State{Messages: open}, agent.ToolsNode, agent.ModelNode},
		{chat.State{Messages: open, StructuredResponse: answer}, agent.ToolsNode, graph.End},
	} {
		x.Given("%s\nanswer  %s", message.Transcript(c.state.Messages), cmp.Or(string(c.state.StructuredResponse), "(none)"))
		x.Why("Every call needs its tool message, even when the answer is in. Only an answer ends the turn.")
		require.Equal(x, named(c.afterModel), named(structured.AfterModel(c.state)), "AfterModel chose the wrong node.")
		x.Why("The tools have had their step, so only the answer decides what comes next.")
		require.Equal(x, named(c.afterTools), named(structured.AfterTools(c.state)), "AfterTools chose the wrong node.")
	}
}

func TestExercise5_RunsTheTwoTurns(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This is the run in the lesson's table, and it uses all that you have written so far.")
	thread, server := start(x, structured.New[forecast.Answer], mock.Options{})
	for _, turn := range []struct {
		text   string
		nodes  []string
		values []int
	}{
		{"what is the weather outside?", []string{"model", "tools", "model", "tools", "model"}, []int{1, 2, 3, 4, 5, 7}},
		{"Are you sure?", []string{"model", "tools", "model"}, []int{8, 9, 10, 12}},
	} {
		var nodes []string
		var values []int
		var last chat.Update
		run := thread.Start(chat.Add(message.Human(turn.text)))
		for event, err := range stream.Events(forecaster.WithUser(x.Context(), "1"), run, stream.Updates|stream.Values) {
			require.NoError(x, err, "The turn %q failed.", turn.text)
			if event.Mode == stream.Updates {
				nodes, last = append(nodes, event.Node), event.Update
			} else {
				values = append(values, len(event.State.Messages))
				x.Given("%s", message.Transcript(event.State.Messages))
			}
		}
		require.Equal(x, turn.nodes, nodes, "The wrong nodes ran for %q.", turn.text)
		require.Equal(x, turn.values, values, "The state had the wrong number of messages after each step.")
		require.Len(x, last.Messages, 2, "The last update should hold the AI message and its tool message.")
		require.Contains(x, forecast.Text(last.StructuredResponse), "Florida", "The last update lacks the answer.")
	}
	var sizes []int
	for _, request := range server.Requests() {
		sizes = append(sizes, len(request.Messages))
		require.Equal(x, "required", request.ToolChoice, "A request left the model free to answer in text.")
	}
	require.Equal(x, []int{2, 4, 6, 9, 11}, sizes, "The requests had the wrong number of messages.")
}
