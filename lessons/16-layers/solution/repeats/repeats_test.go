package repeats_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/lessons/16-layers/solution/internal/layertest"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/lessons/16-layers/solution/repeats"
	"example.com/agent-workbook/shared/exercisetest"
)

// rounds returns a reply for each call in text, which has commas between them.
func rounds(text string) []message.AIMessage {
	var replies []message.AIMessage
	for call := range strings.SplitSeq(text, ", ") {
		replies = append(replies, layertest.Calls(call))
	}
	return replies
}

func TestExercise4_StopsACallAtItsLimit(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A model that is stuck makes one call until the rounds run out, and you pay for each. Told so, it often finds another way.")
	for limit := 1; limit <= 3; limit++ {
		a, call := layertest.New(x, repeats.Layer(limit)), "edit "+x.Word()
		x.Given("a limit of %d, and a model that calls %q %d times", limit, call, limit+2)
		state, err := a.Turn(slices.Repeat(rounds(call), limit+2)...)
		x.NoError(err, "A repeated call is no reason to stop the run.")
		exercisetest.Equal(x, strings.Repeat("ok ", limit)+"failed failed", layertest.Outcomes(state), "The wrong calls were stopped.")
		exercisetest.Equal(x, limit, strings.Count(a.Notes(), call), "The tool ran the wrong number of times.")
		x.Contains(layertest.Results(state)[limit].Text(), "repeat", "The model is not told what it did wrong.")
		x.Contains(layertest.Results(state)[0].Text(), call+" is done.", "A call that is passed on must get its tool's result.")
	}
}

func TestExercise4_KnowsWhatCountsAsARepeat(t *testing.T) {
	x := exercisetest.Begin(t)
	for _, c := range []struct{ calls, stopped, why string }{
		{"read a, read b, edit b", "", "Calls with other arguments, or of another tool, are no repeats."},
		{"read a, read b, read a, read b", "3 4", "A read changes nothing, so a model can go round in a circle of two."},
		{"read a, edit a, read a, read a", "4", "After an edit the same read may give a new result."},
		{"edit a, edit b, edit a", "", "After another edit, the same edit may do something new."},
		{"read a, edit broken, read a", "3", "An edit that failed changed nothing."},
		{"edit a, read a, edit a, read a", "3 4", "An edit that was stopped changed nothing."},
		{"fly a, fly a", "2", "A model repeats calls that cannot run, too."},
		{`edit {"a, edit {"b, edit {"a`, "3", "Calls whose arguments are no JSON differ only in InvalidArgs."},
	} {
		x.Why(c.why)
		x.Given("a limit of 1, and these calls, one in each round:\n%s", c.calls)
		a := layertest.New(x, repeats.Layer(1))
		a.Work = func(_ context.Context, _, path string) (string, error) {
			if path == "broken" {
				return "", errors.New("no such file")
			}
			return "Done.", nil
		}
		state, err := a.Turn(rounds(c.calls)...)
		x.NoError(err, "The turn failed.")
		var stopped []string
		for i, result := range layertest.Results(state) {
			if strings.Contains(result.Text(), "repeat") {
				stopped = append(stopped, fmt.Sprint(i+1))
			}
		}
		exercisetest.Equal(x, c.stopped, strings.Join(stopped, " "), "The wrong calls were stopped. They are counted from 1.")
	}
}

func TestExercise4_EachTurnAndThreadCountsAlone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A user who asks again wants a fresh result. And one agent serves every user.")
	a := layertest.New(x, repeats.Layer(1))
	x.Given("a limit of 1, and two turns that each call read a twice")
	_, err := a.Turn(rounds("read a, read a")...)
	x.NoError(err, "The first turn failed.")
	state, err := a.Turn(rounds("read a, read a")...)
	x.NoError(err, "The second turn failed.")
	exercisetest.Equal(x, "ok failed ok failed", layertest.Outcomes(state), "A human message must start each count again.")

	x.Given("a limit of 1, and two threads of one agent, which each call read a once")
	thread, input := a.Thread(), chat.Add(message.Human("Read a."))
	for _, thread.ID = range x.Words(2) {
		a.Script(rounds("read a")...)
		state, err := thread.Start(input).Final(x.Context())
		x.NoError(err, "A turn failed.")
		exercisetest.Equal(x, "ok", layertest.Outcomes(state), "One thread's call was counted in another.")
	}
}

func TestExercise4_CountsSurviveARestartAndFollowAFork(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("What is in the thread's state comes back after a restart, and goes back with a fork. A variable does neither.")
	a := layertest.New(x, repeats.Layer(1))
	state, err := a.Turn(layertest.Calls("read a", "read b"))
	x.NoError(err, "The turn failed.")
	x.True(len(state.Layers["repeats"]) > 0, `Nothing is saved under the name "repeats".`)

	for checkpoint, want := range map[int64]string{1: "ok ok", afterTheReads(x, a): "ok ok failed failed"} {
		x.Given("a limit of 1, and a reply that calls read a and read b at once.\nA new process goes back to checkpoint %d, and the model makes both calls again.", checkpoint)
		a.Layers = []layer.Layer{repeats.Layer(1)}
		a.Script(layertest.Calls("read a", "read b"))
		state, err = timetravel.Replay(a.Thread(), checkpoint).Final(x.Context())
		x.NoError(err, "The replay failed.")
		exercisetest.Equal(x, want, layertest.Outcomes(state), "Only the calls before that checkpoint count, and all of them do.")
	}
}

// afterTheReads returns the checkpoint before the last, where the tools had run.
func afterTheReads(x *exercisetest.T, a *layertest.Agent) int64 {
	all, err := a.Thread().Checkpoints(x.Context())
	x.NoError(err, "The thread cannot be read.")
	return all[len(all)-2].ID
}

func TestExercise4_HandsErrorsUp(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("An error from further in may be a pause. And a guard that cannot read its own state must not let everything through.")
	halted := errors.New(x.Word())
	a := layertest.New(x, repeats.Layer(1))
	a.Work = func(context.Context, string, string) (string, error) { return "", graph.Halt(halted) }
	_, err := a.Turn(rounds("edit a")...)
	x.ErrorIs(err, halted, "The error of next was lost.")

	x.Given("a thread whose entry under \"repeats\" was written by a newer program")
	a = layertest.New(x, repeats.Layer(1))
	a.Script(rounds("edit a")...)
	input := chat.Add(message.Human("Go on."))
	input.Layers = map[string][]json.RawMessage{"repeats": {[]byte(`{"v":99}`)}}
	_, err = a.Thread().Start(input).Final(x.Context())
	x.True(err != nil, "The error from reading the saved entries was lost.")
}

func TestExercise4_RefusesALimitBelowOne(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("With a limit of 0 no tool would ever run. Say so when the agent is built.")
	for _, limit := range []int{0, -1 - x.IntN(5)} {
		x.Given("repeats.Layer(%d)", limit)
		_, err := layertest.New(x, repeats.Layer(limit)).Build()
		x.Solved(err)
		x.Contains(fmt.Sprint(err), `layer "repeats"`, "Build must refuse this layer.")
	}
}
