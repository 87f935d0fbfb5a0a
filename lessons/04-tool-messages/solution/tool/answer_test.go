package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/exercisetest"
)

type runFunc = func(context.Context, json.RawMessage) (string, error)

// answer gives call to a toolbox that holds get_time, and get_weather with this Run.
func answer(ctx context.Context, x *exercisetest.T, call message.ToolCall, what string, run runFunc) (m message.ToolMessage, err error) {
	x.Given("%s\n(%s)", message.Transcript([]message.BaseMessage{message.AI("", call)}), what)
	box, err := tool.NewToolbox(
		tool.Tool{Spec: llm.ToolSpec{Name: "get_time"}, Run: mustNotRun(x)},
		tool.Tool{Spec: llm.ToolSpec{Name: "get_weather"}, Run: run})
	require.NoError(x, err, "NewToolbox failed.")
	require.NotPanics(x, func() { m, err = box.Answer(ctx, call) }, "A panic got out of Answer. Run the tool in a second function that starts with defer graph.Catch(&err).")
	x.Solved(err)
	return m, err
}

func mustNotRun(x *exercisetest.T) runFunc {
	return func(context.Context, json.RawMessage) (string, error) {
		x.Fatal("Answer ran a tool that it should not have run.")
		return "", nil
	}
}

func failsWith(err error) runFunc {
	return func(context.Context, json.RawMessage) (string, error) { return "", err }
}

func weatherCall(x *exercisetest.T) message.ToolCall {
	return message.NewToolCall(fmt.Sprint("call_", 1+x.IntN(9)), "get_weather", `{"city":"`+x.City()+`"}`)
}

func requireFailure(x *exercisetest.T, call message.ToolCall, what string, run runFunc, causes ...string) {
	got, err := answer(x.Context(), x, call, what, run)
	if _, panicked := errors.AsType[*graph.PanicError](err); panicked {
		x.Why("A panic ends the function that catches it: the deferred call runs, and that function returns. Run the tool in a second function, with graph.Catch there. Answer then gets an ordinary error, and can go on.")
	}
	if err != nil {
		x.Mismatch("a failed tool message for "+call.ID, "no message, and the error: "+err.Error(), "Answer failed, so "+call.ID+" has no answer.")
	}
	if got.ToolCallID == "" && got.Text() == "" {
		x.Mismatch("a failed tool message for "+call.ID, "an empty message, and no error", "Answer returned nothing, so "+call.ID+" has no answer.")
	}
	require.Equal(x, call.ID, got.ToolCallID, "The tool message does not carry the id of its call.")
	require.Equal(x, call.Name, got.Name, "The tool message does not carry the name in its call.")
	require.True(x, got.IsError, "The call went wrong, but its tool message does not have IsError set.")
	for _, cause := range causes {
		require.Contains(x, got.Text(), cause, "The tool message does not tell the model enough to do better.")
	}
}

func TestExercise2_AnswersACall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A server matches a result to its call by id. An empty result is an answer too.")
	call, runs := weatherCall(x), 0
	got, err := answer(x.Context(), x, call, "the tool repeats its arguments", func(_ context.Context, args json.RawMessage) (string, error) {
		runs++
		return "Sunny for " + string(args), nil
	})
	require.NoError(x, err, "Answer failed on a good call.")
	require.Equal(x, call.Result("Sunny for "+string(call.Args)), got, "This is not the call's Result.")
	require.Equal(x, 1, runs, "The tool did not run exactly once.")

	got, err = answer(x.Context(), x, call, "the tool returns no text and no error", failsWith(nil))
	require.NoError(x, err, "Answer failed on a good call.")
	require.Equal(x, call.Result(""), got, "This is not the call's Result.")
}

func TestExercise2_AnswersAFailedTool(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The model should learn what went wrong, and a server refuses any conversation with an unanswered call.")
	cause := "too much " + x.Word()
	requireFailure(x, weatherCall(x), "the tool fails: "+cause, failsWith(errors.New(cause)), cause)
}

func TestExercise2_AnswersAnUnknownTool(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Models invent names. Given the real ones, they can correct themselves.")
	call := message.NewToolCall("call_1", "get_"+x.Word(), "{}")
	requireFailure(x, call, "the tools are get_time and get_weather", mustNotRun(x), "get_time", "get_weather")
}

func TestExercise2_AnswersBrokenArguments(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Such a call has {} for its Args, which is not what the model meant. The history shows {} too, so only your message can show the model what it wrote.")
	city := x.City()
	requireFailure(x, message.NewToolCall("call_1", "get_weather", `{"city":"`+city), "the arguments were cut short, so they are in InvalidArgs", mustNotRun(x), city)
}

func TestExercise2_AnswersAPanic(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A model will find the input that a tool's author forgot. That should cost one call, not the run.")
	cause := "struck by " + x.Word()
	requireFailure(x, weatherCall(x), "the tool panics: "+cause, func(context.Context, json.RawMessage) (string, error) { panic(cause) }, cause)
}

func TestExercise2_AnswersAToolsOwnTimeout(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A tool may set a deadline of its own. To learn whether the run has ended, ask ctx and not the error.")
	for _, err := range []error{context.DeadlineExceeded, context.Canceled} {
		requireFailure(x, weatherCall(x), "the run goes on, but the tool fails: "+err.Error(), failsWith(err), err.Error())
	}
}

func TestExercise2_FailsWhenTheRunHasEnded(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A tool that was stopped has not failed. Its call stays open, so that a resumed run can make it. A result that did arrive is kept.")
	cancelling := func(what string, toolErr error) (context.Context, error) {
		ctx, cancel := context.WithCancel(x.Context())
		defer cancel()
		_, err := answer(ctx, x, weatherCall(x), what, func(ctx context.Context, _ json.RawMessage) (string, error) {
			cancel()
			require.Error(x, ctx.Err(), "The run's context was cancelled, but the tool's was not. Pass ctx on.")
			return "Sunny.", toolErr
		})
		return ctx, err
	}
	_, err := cancelling("the run is cancelled, and the tool then fails in its own words", errOffline)
	require.ErrorIs(x, err, context.Canceled, "Answer did not return the context's error.")

	ended, err := cancelling("the run is cancelled, but the tool still succeeds", nil)
	require.NoError(x, err, "Answer threw away a good result.")

	_, err = cancelling("the run is cancelled, and the tool then halts", graph.Halt(errOffline))
	require.ErrorIs(x, err, context.Canceled, "Answer did not return the context's error, which comes before a halt.")

	for _, call := range []message.ToolCall{weatherCall(x), message.NewToolCall("call_1", "get_lost", "{}"), message.NewToolCall("call_1", "get_weather", "{")} {
		_, err = answer(ended, x, call, "the run was cancelled before the call", mustNotRun(x))
		require.ErrorIs(x, err, context.Canceled, "Answer did not return the context's error, which comes before anything else.")
	}
}

func TestExercise2_HandsUpAHalt(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("In lesson 12 a tool pauses the run this way to ask a person. As a tool message, the question would reach nobody.")
	_, err := answer(x.Context(), x, weatherCall(x), "the tool's error wraps one from graph.Halt", failsWith(fmt.Errorf("asking: %w", graph.Halt(errOffline))))
	require.ErrorIs(x, err, graph.ErrHalt, "Answer did not hand the halting error up.")
	require.ErrorIs(x, err, errOffline, "Answer returned the mark, but lost the tool's own error.")
}
