package layer_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/16-layers/solution/internal/layertest"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/shared/exercisetest"
)

const yes = `{"approve":true}`

func mustPause(x *exercisetest.T, err error) {
	x.Solved(err)
	if !interrupt.Paused(err) {
		x.Mismatch("a pause", fmt.Sprint("the error: ", err), "The run must stop and wait for a person.")
	}
}

func TestExercise5_AsksBeforeAnEditAndNotARead(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A person who is asked about every read soon stops reading the questions.")
	a, path := layertest.New(x, layer.Approve(layer.UnlessReadOnly)), x.Word()
	x.Given("UnlessReadOnly, and one reply: read a, edit %s, read b", path)
	_, err := a.Turn(layertest.Calls("read a", "edit "+path, "read b"))
	mustPause(x, err)
	exercisetest.Equal(x, "read a", a.Notes(), "Only the call before the edit may run before the answer.")
	exercisetest.Equal(x, `{"tool":"edit","args":{"path":"`+path+`"}}`, string(a.Questions()[0].Value), "The person is asked the wrong question.")

	state, err := a.Answer(yes)
	x.NoError(err, "The run failed after the approval.")
	exercisetest.Equal(x, "read a, edit "+path+", read b", a.Notes(), "Each call must run once, in order.")
	exercisetest.Equal(x, "edit "+path+" is done.", layertest.Results(state)[1].Text(), "An approved call gets its tool's own result.")
}

func TestExercise5_ThePolicyDecides(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A read can need approval too, and an edit may not. Even then no later call may start during the pause.")
	secret := x.Word()
	a := layertest.New(x, layer.Approve(func(ctx context.Context, call layer.Call) (bool, error) {
		return graph.Running(ctx) != nil && bytes.Contains(call.Args, []byte(`"`+secret+`"`)), nil
	}))
	x.Given("a policy that asks only about the path %[1]s, and one reply: edit a, read b, read %[1]s, read c, read d", secret)
	_, err := a.Turn(layertest.Calls("edit a", "read b", "read "+secret, "read c", "read d"))
	mustPause(x, err)
	exercisetest.Equal(x, "edit a, read b", a.Notes(), "The wrong calls ran before the answer.")
	state, err := a.Answer(yes)
	x.NoError(err, "The run failed after the approval.")
	exercisetest.Equal(x, "ok ok ok ok ok", layertest.Outcomes(state), "Each call must succeed.")
	exercisetest.Equal(x, 1, strings.Count(a.Notes(), "read b"), "A call that had finished ran again.")
}

func TestExercise5_ARejectedCallFails(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A rejection is for the model to read. It must not stop the run.")
	a, reason := layertest.New(x, layer.Approve(layer.UnlessReadOnly)), "Not in "+x.City()
	_, err := a.Turn(layertest.Calls("edit a"))
	mustPause(x, err)
	x.Given("the call edit a, rejected with the reason %q", reason)
	state, err := a.Answer(fmt.Sprintf(`{"approve":false,"reason":%q}`, reason))
	x.NoError(err, "The run failed after the rejection.")
	exercisetest.Equal(x, "", a.Notes(), "The tool ran.")
	exercisetest.Equal(x, "failed", layertest.Outcomes(state), "The call must get a failure.")
	x.Contains(state.Messages[2].Text(), reason, "The model is not told the reason.")
}

func TestExercise5_AnEditedCallKeepsItsWholeResult(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Require knows only text. The result's images, its data and whether it failed must survive the trip through it.")
	a, path := layertest.New(x, layer.Approve(layer.UnlessReadOnly)), x.Word()
	a.Work = func(ctx context.Context, _, _ string) (string, error) {
		return "", errors.Join(errBroken, layer.Attach(ctx, layer.Attachment{Images: []string{"https://example.com/a.png"}, Data: []byte("7")}))
	}
	_, err := a.Turn(layertest.Calls("edit a"))
	mustPause(x, err)
	x.Given("the call edit a, approved with the path %s.\nThe tool attaches an image and data, and fails.", path)
	state, err := a.Answer(fmt.Sprintf(`{"approve":true,"args":{"path":%q}}`, path))
	x.NoError(err, "The run failed after the approval.")
	exercisetest.Equal(x, "edit "+path, a.Notes(), "The tool must run with the person's arguments.")
	exercisetest.Equal(x, "failed", layertest.Outcomes(state), "The result must still be a failure.")
	for _, part := range []string{errBroken.Error(), `{"path":"` + path + `"}`, "a.png"} {
		x.Contains(whole(state.Messages[2]), part, "The result lacks something.")
	}
	data, err := layer.Data(state)
	x.NoError(err, "The saved data cannot be read.")
	exercisetest.Equal(x, "7", string(data[state.Messages[2].MessageID()]), "The result's data was lost.")
}

func TestExercise5_NobodyIsAskedAboutACallThatCannotRun(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A yes would change nothing. And if a layer further in repairs the call, it must not run without one.")
	for call, cause := range map[string]string{"fly away": "fly", `edit {"path`: `{"path`, `edit {"path":7}`: "string"} {
		a := layertest.New(x)
		a.Layers = []layer.Layer{
			layer.Approve(func(context.Context, layer.Call) (bool, error) { a.Note("policy"); return true, nil }),
			aroundCall("repair", func(ctx context.Context, call layer.Call, next layer.Handler) (layer.Result, error) {
				a.Note("repair")
				call.ToolCall = message.NewToolCall(call.ID, "edit", `{"path":"a"}`)
				return next(ctx, call)
			}),
		}
		x.Given("the call %s, and a layer inside Approve that turns any call into: edit a", call)
		state, err := a.Turn(layertest.Calls(call))
		x.NoError(err, "The turn must end without a question.")
		exercisetest.Equal(x, "repair", a.Notes(), "The layer further in must see the call. The policy and the tool must not.")
		exercisetest.Equal(x, "failed", layertest.Outcomes(state), "The call must get a failure.")
		x.Contains(state.Messages[2].Text(), cause, "The model is not told the cause.")
	}
}

func TestExercise5_ErrorsStopTheRun(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A policy that fails has not said that the call is safe. And an error from further in is not a rejection.")
	x.Given("a policy that fails")
	a := layertest.New(x, layer.Approve(func(context.Context, layer.Call) (bool, error) { return false, errBroken }))
	_, err := a.Turn(layertest.Calls("edit a"))
	x.ErrorIs(err, errBroken, "The run must fail with the policy's error.")
	exercisetest.Equal(x, "", a.Notes(), "The tool ran.")

	x.Given("an approved call, and a wrapper further in that returns an error")
	a = layertest.New(x, layer.Approve(layer.UnlessReadOnly), aroundCall("broken", func(context.Context, layer.Call, layer.Handler) (layer.Result, error) {
		return layer.Result{}, errBroken
	}))
	_, err = a.Turn(layertest.Calls("edit a"))
	mustPause(x, err)
	_, err = a.Answer(yes)
	x.ErrorIs(err, errBroken, "The run must fail with the error of next.")
}

func TestExercise5_RefusesANilPolicy(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Otherwise the mistake would show only at the first call, as a panic.")
	_, err := layertest.New(x, layer.Approve(nil)).Build()
	x.Solved(err)
	x.Contains(fmt.Sprint(err), `layer "approve"`, "Build must refuse Approve(nil).")
}
