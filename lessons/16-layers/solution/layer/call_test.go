package layer_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/16-layers/solution/internal/layertest"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise2_RunsTheTool(t *testing.T) {
	x := exercisetest.Begin(t)
	a, path := layertest.New(x), x.Word()
	state, err := a.Turn(layertest.Calls("edit " + path))
	x.NoError(err, "A turn with one call failed.")
	exercisetest.Equal(x, "tool   call_1 edit "+path+" is done.\nai     Done.", message.Transcript(state.Messages[2:]), "The call was not answered with its tool's text.")
	exercisetest.Equal(x, 0, len(state.Layers), "A result that has no Data must save nothing.")
}

func TestExercise2_TheFirstLayerIsOutermost(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Each wrapper must get the call and the context that the one before it passed on.")
	a, names := layertest.New(x), x.Words(3)
	a.Work = func(ctx context.Context, _, path string) (string, error) {
		return fmt.Sprint(path, " ran after ", ctx.Value(marker{}), ":"), nil
	}
	for _, name := range names {
		a.Layers = append(a.Layers, aroundCall(name, func(ctx context.Context, call layer.Call, next layer.Handler) (layer.Result, error) {
			call.Args = bytes.Replace(call.Args, []byte(`"}`), []byte("/"+name+`"}`), 1)
			result, err := next(context.WithValue(ctx, marker{}, name), call)
			return result.WithText(result.Text() + " " + name), err
		}), layer.Layer{Name: "no wrapper after " + name})
	}
	x.Given("the layers %q, each of which adds its name to the path and to the result", names)
	state, err := a.Turn(layertest.Calls("edit dir"))
	x.NoError(err, "A turn failed.")
	want := fmt.Sprintf("dir/%[1]s/%[2]s/%[3]s ran after %[3]s: %[3]s %[2]s %[1]s", names[0], names[1], names[2])
	exercisetest.Equal(x, want, state.Messages[2].Text(), "The call passed the layers in the wrong order.")
}

func TestExercise2_EveryCallPassesTheWrappers(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A layer that counts or traces calls needs the failed ones most. It also needs the real state.")
	a := layertest.New(x)
	a.Layers = []layer.Layer{aroundCall("spy", func(ctx context.Context, call layer.Call, next layer.Handler) (layer.Result, error) {
		a.Note(fmt.Sprintf("%s %s after %d", call.ID, call.Name, len(call.State.Messages)))
		return next(ctx, call)
	})}
	x.Given("a call of an unknown tool, one whose arguments are no JSON, and one whose arguments do not fit")
	state, err := a.Turn(layertest.Calls("fly away"), layertest.Calls(`edit {"path`), layertest.Calls(`read {"path":7}`))
	x.NoError(err, "A call that cannot run is no reason to stop the run.")
	exercisetest.Equal(x, "call_1 fly after 2, call_1 edit after 4, call_1 read after 6", a.Notes(), "The wrapper must see each call, and no tool may run.")
	exercisetest.Equal(x, "failed failed failed", layertest.Outcomes(state), "Each call must be answered with a failure.")
}

func TestExercise2_AResultAlwaysAnswersItsCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A cache hands back an old result, with its old ids. Saved like that, it would replace the old message and leave the call open.")
	cached := message.ToolMessage{ID: "old", ToolCallID: "call_old", Name: "old", Content: message.Text(x.Word())}
	a := layertest.New(x, aroundCall("cache", func(context.Context, layer.Call, layer.Handler) (layer.Result, error) {
		return layer.Result{ToolMessage: cached}, nil
	}))
	x.Given("a wrapper that answers every call with the same message, and two rounds")
	state, err := a.Turn(layertest.Calls("edit a"), layertest.Calls("edit b"))
	x.NoError(err, "A turn failed.")
	results := layertest.Results(state)
	exercisetest.Equal(x, 2, len(results), "Each call needs a result of its own.")
	for _, result := range results {
		exercisetest.Equal(x, "call_1 edit "+cached.Text(), result.ToolCallID+" "+result.Name+" "+result.Text(), "The result has the wrong call id, name or text.")
	}
	exercisetest.Equal(x, "", a.Notes(), "A tool ran, though the wrapper never called next.")
}

func TestExercise2_AnErrorStopsTheRun(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A pause travels as an error. As a tool message it would reach the model, and nobody would be asked.")
	x.Given("a wrapper that returns an error")
	a := layertest.New(x, aroundCall("broken", func(context.Context, layer.Call, layer.Handler) (layer.Result, error) {
		return layer.Result{}, errBroken
	}))
	_, err := a.Turn(layertest.Calls("edit a"))
	x.ErrorIs(err, errBroken, "The run must fail with the wrapper's error.")

	x.Given("a tool that returns graph.Halt of an error")
	a = layertest.New(x)
	a.Work = func(context.Context, string, string) (string, error) { return "", graph.Halt(errBroken) }
	_, err = a.Turn(layertest.Calls("edit a"))
	x.ErrorIs(err, errBroken, "The run must fail with the error of Answer.")

	x.Given("a wrapper whose result has Data that is not JSON")
	a = layertest.New(x, aroundCall("garbled", func(_ context.Context, call layer.Call, _ layer.Handler) (layer.Result, error) {
		return layer.Result{ToolMessage: call.ToolCall.Result("Fine."), Data: []byte("{")}, nil
	}))
	_, err = a.Turn(layertest.Calls("edit a"))
	x.True(err != nil, "The data could not be saved, and the run went on without it.")
}

func TestExercise2_ABlockedCallDoesNotRun(t *testing.T) {
	x := exercisetest.Begin(t)
	cause := "no edits in " + x.City()
	a := layertest.New(x, aroundCall("guard", func(ctx context.Context, call layer.Call, next layer.Handler) (layer.Result, error) {
		return next(ctx, call.Block(errors.New(cause)))
	}))
	x.Given("a wrapper that passes on call.Block of the error %q", cause)
	state, err := a.Turn(layertest.Calls("edit a"))
	x.NoError(err, "A blocked call is no reason to stop the run.")
	exercisetest.Equal(x, "", a.Notes(), "The tool ran.")
	exercisetest.Equal(x, "failed", layertest.Outcomes(state), "The call must get a failure.")
	x.Contains(state.Messages[2].Text(), cause, "The model is not told the cause.")
}

func TestExercise2_KeepsImagesAndData(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A tool may return a picture for the model, and data for your page that the model should not pay for.")
	image, data := "https://example.com/"+x.Word()+".png", fmt.Sprintf(`{"lines":%d}`, 1000+x.IntN(1000))
	a := layertest.New(x)
	a.Work = func(ctx context.Context, _, _ string) (string, error) {
		return "A chart.", layer.Attach(ctx, layer.Attachment{Images: []string{image}, Data: []byte(data)})
	}
	x.Given("a tool that attaches the image %s and the data %s", image, data)
	state, err := a.Turn(layertest.Calls("read chart"))
	x.NoError(err, "A turn failed.")
	exercisetest.Equal(x, "A chart. ["+image+"]\n", whole(state.Messages[2]), "The result must have its text, and then its images.")
	saved, err := layer.Data(state)
	x.NoError(err, "The saved data cannot be read.")
	exercisetest.Equal(x, data, string(saved[state.Messages[2].MessageID()]), "The data is not saved under the id of the result's message.")
}
