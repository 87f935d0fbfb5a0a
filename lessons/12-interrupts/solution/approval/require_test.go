package approval_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/exercisetest"
)

// A desk is an agent whose model calls one tool, once for each city.
type desk struct {
	x      *exercisetest.T
	name   string
	thread conversation.Thread
	err    error // what the tool fails with

	mu  sync.Mutex
	ran []string // the arguments of each run of the tool
}

func argsFor(city string) string { return fmt.Sprintf(`{"city":%q}`, city) }

func newDesk(x *exercisetest.T, split bool, cities ...string) *desk {
	d := &desk{x: x, name: "warn_of_" + x.Word()}
	warn := tool.Tool{Spec: llm.ToolSpec{Name: d.name}, Run: func(ctx context.Context, args json.RawMessage) (string, error) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if graph.Running(ctx) == nil {
			return "", errors.New("the tool was not given its task's context")
		}
		d.ran = append(d.ran, string(args))
		return "It went out.", d.err
	}}
	model := func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		if len(request.Messages) > 1 {
			return message.AI("Done."), nil
		}
		var calls []message.ToolCall
		for i, city := range cities {
			calls = append(calls, message.NewToolCall(fmt.Sprint("call_", i+1), d.name, argsFor(city)))
		}
		return message.AI("", calls...), nil
	}
	b, err := agent.New(agent.Config{Model: model, Tools: []tool.Tool{approval.Require(warn)}})
	require.NoError(x, err, "Require must keep the tool's Spec.")
	if split {
		percall.Split(b, 4)
	}
	g, err := b.Compile()
	require.NoError(x, err)
	d.thread = conversation.In(g, new(store.Memory), "main")
	return d
}

func (d *desk) play(run chat.Run, note string) (chat.Messages, error) {
	state, err := run.Final(d.x.Context())
	d.x.Solved(err)
	d.x.Given("%s\n%s", message.Transcript(state.Messages), note)
	return state.Messages, err
}

// ask starts a turn, which must pause, and returns its questions.
func (d *desk) ask() []interrupt.Question {
	_, err := d.play(d.thread.Start(chat.Add(message.Human("Warn them."))), "")
	require.ErrorIs(d.x, err, interrupt.ErrPaused, "The run did not pause, so nobody was asked.")
	require.Empty(d.x, d.ran, "The tool ran before anyone had approved it.")
	waiting, err := interrupt.Pending(d.x.Context(), d.thread)
	require.NoError(d.x, err)
	require.NotEmpty(d.x, waiting, "The run paused, but no question is waiting.")
	return waiting
}

func (d *desk) answer(question interrupt.Question, decision string) (chat.Messages, error) {
	run := interrupt.Resume(d.thread, interrupt.Answers{question.ID: json.RawMessage(decision)})
	return d.play(run, "(the user answered "+decision+")")
}

// decide takes a turn of one call to its end, and returns the tool message.
func (d *desk) decide(decision string) message.ToolMessage {
	messages, err := d.answer(d.ask()[0], decision)
	require.False(d.x, interrupt.Paused(err), "The call has its decision, and asked again. Does the new t.Run call itself, and not the old one?")
	require.NoError(d.x, err, "The run must go on after a decision, so that the model hears of it.")
	return messages[2].(message.ToolMessage)
}

func TestExercise4_AsksBeforeTheToolRuns(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A person can only approve what they are shown. If the pause reaches the model as a failed call, they are shown nothing.")
	city := x.City()
	d := newDesk(x, true, city)
	require.Equal(x, fmt.Sprintf(`{"tool":%q,"args":%s}`, d.name, argsFor(city)), string(d.ask()[0].Value), "The question is not the call's Request.")
}

func TestExercise4_RunsAnApprovedCallAsItIs(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("What runs must be what the person saw. Args with nothing in it is no edit.")
	for _, decision := range []string{`{"approve":true}`, `{"approve":true,"args":{}}`} {
		city := x.City()
		d := newDesk(x, true, city)
		result := d.decide(decision)
		require.Equal(x, []string{argsFor(city)}, d.ran, "The tool must run once, with the model's arguments.")
		require.Equal(x, "It went out.", result.Text(), "The model must get the tool's own result.")
	}
}

func TestExercise4_ARejectedCallDoesNotRun(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Every call needs an answer. With the reason, the model can explain, or try something else.")
	for _, more := range []string{"", `,"args":` + argsFor("Lima")} {
		d, reason := newDesk(x, true, x.City()), "It is only "+x.Word()+"."
		result := d.decide(fmt.Sprintf(`{"approve":false,"reason":%q%s}`, reason, more))
		require.Empty(x, d.ran, "The call was rejected, and the tool ran.")
		require.True(x, result.IsError, "The tool message must be a failure.")
		require.Contains(x, result.Text(), reason, "The tool message must hold the reason.")
		require.Contains(x, strings.ToLower(result.Text()), "rejected", "The reason may be empty, so the tool message must say what happened, too.")
	}
}

func TestExercise4_RunsAnEditAndTellsTheModel(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The history still shows the model's own call. Unless it is told, it will report the wrong city.")
	for _, c := range []struct {
		err  error
		says string
	}{{nil, "It went out."}, {errors.New("no such city"), "no such city"}} {
		city := x.Cities(2)
		d := newDesk(x, true, city[0])
		d.err = c.err
		result := d.decide(`{"approve":true,"args":` + argsFor(city[1]) + "}")
		require.Equal(x, []string{argsFor(city[1])}, d.ran, "The tool must run once, with the user's arguments.")
		require.Equal(x, c.err != nil, result.IsError, "The tool message must be a failure just if the tool failed.")
		require.Contains(x, result.Text(), c.says, "The tool message must hold what the tool said.")
		require.Contains(x, result.Text(), city[1], "The tool message must give the new arguments.")
	}
}

func TestExercise4_HandsUpTheToolsOwnError(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The tool may halt the run itself, or ask a question of its own. Wrap its error with %w.")
	for _, decision := range []string{`{"approve":true}`, `{"approve":true,"args":{"city":"Lima"}}`} {
		d := newDesk(x, true, x.City())
		d.err = graph.Halt(errors.New("power cut"))
		_, err := d.answer(d.ask()[0], decision)
		require.ErrorIs(x, err, d.err, "The tool's error was marked with graph.Halt, and did not stop the run.")
	}
}

func TestExercise4_EachCallHasItsOwnDecision(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A yes to one alert is not a yes to the other, and an alert that has gone out must not go out again.")
	city := x.Cities(2)
	d := newDesk(x, true, city...)
	waiting := d.ask()
	require.Len(x, waiting, 2, "Each call must ask.")
	_, err := d.answer(waiting[1], `{"approve":true}`)
	require.ErrorIs(x, err, interrupt.ErrPaused, "The first call has no decision yet, so the run must pause again.")
	_, err = d.answer(waiting[0], `{"approve":false}`)
	require.NoError(x, err, "Both calls have a decision, and the run still stopped.")
	require.Equal(x, argsFor(city[1]), strings.Join(d.ran, " "), "Only the second call was approved, and it must run once.")
}

func TestExercise4_RefusesACallThatSharesItsTask(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Without percall.Split, all of a reply's calls are one task. A pause at the second call would restart it, and send the first alert again.")
	d := newDesk(x, false, x.Cities(2)...)
	_, err := d.play(d.thread.Start(chat.Add(message.Human("Warn them."))), "(this agent is not split)")
	require.ErrorIs(x, err, approval.ErrSharedTask, "The run must stop with ErrSharedTask, marked with graph.Halt.")
	require.Empty(x, d.ran, "The tool ran before anyone had approved it.")
}
