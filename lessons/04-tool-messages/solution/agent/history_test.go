package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise7_FindsTheOpenCalls(t *testing.T) {
	x := exercisetest.Begin(t)
	cities := x.Cities(3)
	a, b, c := weatherCall("call_3", cities[0]), weatherCall("call_1", cities[1]), weatherCall("call_2", cities[2])
	ask := message.Human("Rain?")
	describe := func(calls []message.ToolCall) string {
		var lines []string
		for _, call := range calls {
			lines = append(lines, fmt.Sprintf("%s %s %s", call.ID, call.Name, call.Args))
		}
		return "[" + strings.Join(lines, ", ") + "]"
	}
	for _, test := range []struct {
		history list
		want    []message.ToolCall
		why     string
	}{
		{list{ask, message.AI("", a, b, c)}, []message.ToolCall{a, b, c}, "The tools run in the order that the model chose."},
		{list{ask, message.AI("", a, b, c), b.Result("Wet.")}, []message.ToolCall{a, c}, "Results can arrive in any order. Only the id says which call one answers."},
		{list{ask, message.AI("", a, b, c), c.Result("Wet."), a.Failure("offline")}, []message.ToolCall{b}, "A failure is an answer too."},
		{list{ask, message.AI("", a), a.Result("Wet.")}, nil, "A call that has its answer must not run again."},
		{list{ask, message.AI("", a), a.Result("Wet."), message.AI("", a)}, []message.ToolCall{a}, "Some servers use the same id in every reply. An old result does not answer a new call."},
		{list{ask, message.AI("", a), message.AI("Hello.")}, nil, "Only the last reply can have open calls."},
		{list{ask, message.AI("", a), message.Human("Never mind.")}, nil, "A result added here would not come directly after its call, so a server would refuse it."},
		{list{ask, message.AI("", a), message.System("Be brief.")}, nil, "A result added here would not come directly after its call, so a server would refuse it."},
		{list{a.Result("Wet.")}, nil, "A history that was cut can start with a result."},
		{nil, nil, "A new conversation has no messages."},
	} {
		before := message.Transcript(test.history)
		x.Given("%s", before)
		x.Why(test.why)
		exercisetest.Equal(x, describe(test.want), describe(agent.OpenCalls(test.history)), "These are not the open calls.")
		x.Why("A reply's ToolCalls are shared with the state. Removing a call from that slice removes it from the history.")
		exercisetest.Equal(x, before, message.Transcript(test.history), "OpenCalls changed the history.")
	}
}

func TestExercise7_CountsTheRoundsOfOneTurn(t *testing.T) {
	x := exercisetest.Begin(t)
	a, b := weatherCall("call_1", x.City()), weatherCall("call_2", x.City())
	ask, one, most := message.Human("Rain?"), message.AI("", a), 3+x.IntN(9)
	for _, test := range []struct {
		maxRounds int
		history   list
		want      int
		why       string
	}{
		{most, list{ask}, most, "A turn starts with all its rounds."},
		{0, nil, 50, "A Config that does not set MaxRounds gets the default."},
		{most, list{ask, one, a.Result(""), one}, most - 2, "Each reply with calls is a round, answered or not."},
		{most, list{ask, message.AI("", a, b), a.Result(""), b.Result("")}, most - 1, "The limit is on requests, which cost money. Two calls in one reply are one round."},
		{most, list{ask, one, a.Result(""), message.AI("Wet."), message.System("Be brief.")}, most - 1, "Text uses no round, and only a human message begins a turn."},
		{most, list{ask, one, a.Result(""), ask, one}, most - 1, "Otherwise a long conversation would run out of rounds for good."},
		{most, list{one, a.Result("")}, most - 1, "A program can start an agent with no human message."},
		{1, list{ask, one, a.Result(""), one}, 0, "A saved turn can be resumed under a lower limit."},
	} {
		x.Given("MaxRounds is %d\n%s", test.maxRounds, message.Transcript(test.history))
		x.Why(test.why)
		exercisetest.Equal(x, test.want, agent.Config{MaxRounds: test.maxRounds}.RoundsLeft(test.history), "This is not the number of rounds left.")
	}
}
