package layer_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/16-layers/solution/internal/layertest"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise1_AnswersWithNoWrapper(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Your CallModel gives each reply an id, and refuses an empty one. The layers must not lose that.")
	a, answer := layertest.New(x), x.City()+" is sunny."
	state, err := a.Turn(message.AI(answer))
	x.NoError(err, "A turn failed.")
	exercisetest.Equal(x, "human  Go on.\nai     "+answer, message.Transcript(state.Messages), "The thread is wrong.")
	exercisetest.Equal(x, "human  Go on.", message.Transcript(a.Requests()[0].Messages), "With no prompt at all, the request has no system message.")
	_, err = a.Turn(message.AI(" "))
	x.ErrorIs(err, llm.ErrEmpty, "An empty reply was accepted.")
}

func TestExercise1_TheFirstLayerIsOutermost(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The first layer sees a request first and its reply last. People rely on that when they order a list.")
	a, names := layertest.New(x), x.Words(3)
	for _, name := range names {
		a.Layers = append(a.Layers, aroundModel(name, func(ctx context.Context, request layer.Request, next layer.Model) (message.AIMessage, error) {
			request.Messages = append(slices.Clip(request.Messages), message.Human(name))
			reply, err := next(ctx, request)
			return message.AI(reply.Text() + " " + name), err
		}), layer.Layer{Name: "no wrapper after " + name})
	}
	x.Given("the layers %q, each of which adds its name to the request and to the reply", names)
	for range 2 {
		state, err := a.Turn()
		x.NoError(err, "A turn failed.")
		exercisetest.Equal(x, "Done. "+names[2]+" "+names[1]+" "+names[0], last(state).Text(), "The reply passed the layers in the wrong order.")
	}
	want := fmt.Sprintf("human  Go on.\nhuman  %s\nhuman  %s\nhuman  %s", names[0], names[1], names[2])
	exercisetest.Equal(x, want, message.Transcript(a.Requests()[0].Messages), "The request passed the layers in the wrong order.")
}

func TestExercise1_AWrapperMayRetryOrAnswerItself(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A retry calls next twice, and each try must pass all the layers further in. A cache does not call it at all.")
	a := layertest.New(x)
	a.Layers = []layer.Layer{
		aroundModel("retry", func(ctx context.Context, request layer.Request, next layer.Model) (message.AIMessage, error) {
			_, _ = next(ctx, request)
			return next(ctx, request)
		}),
		aroundModel("cache", func(context.Context, layer.Request, layer.Model) (message.AIMessage, error) {
			a.Note("cache")
			return message.AI("Cached."), nil
		}),
	}
	state, err := a.Turn()
	x.NoError(err, "A turn failed.")
	exercisetest.Equal(x, "cache, cache", a.Notes(), "Each call of next must reach the next layer.")
	exercisetest.Equal(x, 0, len(a.Requests()), "The model was asked, though the cache never called next.")
	exercisetest.Equal(x, "Cached.", last(state).Text(), "The wrapper's own reply is the turn's answer.")
}

func TestExercise1_PassesOnTheStateAndTheContext(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A layer decides by the thread's state, and finds the user and the deadline in the context.")
	a, word := layertest.New(x), x.Word()
	saw := func(ctx context.Context, state chat.State) {
		a.Note(fmt.Sprint(ctx.Value(marker{}), " ", len(state.Messages)))
	}
	a.Layers = []layer.Layer{{
		Name:     "outer",
		ToolsFor: func(ctx context.Context, state chat.State) ([]layer.Tool, error) { saw(ctx, state); return nil, nil },
		Prompt:   func(ctx context.Context, state chat.State) (string, error) { saw(ctx, state); return "Hm.", nil },
		WrapModel: func(ctx context.Context, request layer.Request, next layer.Model) (message.AIMessage, error) {
			saw(ctx, request.State)
			return next(context.WithValue(ctx, marker{}, "changed"), request)
		},
	}, aroundModel("inner", func(ctx context.Context, request layer.Request, next layer.Model) (message.AIMessage, error) {
		saw(ctx, request.State)
		return next(ctx, request)
	})}
	x.Given("ToolsFor, Prompt and two wrappers note the context's value and the number of messages.\nThe outer wrapper changes the value.")
	_, err := a.Thread().Start(chat.Add(message.Human("Hi."))).Final(context.WithValue(x.Context(), marker{}, word))
	x.NoError(err, "A turn failed.")
	exercisetest.Equal(x, strings.Repeat(word+" 1, ", 3)+"changed 1", a.Notes(), "A part of a layer got the wrong context or state.")
}

func TestExercise1_JoinsThePrompts(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Some servers take only one system message, so the layers share it.")
	w := x.Words(3)
	for want, texts := range map[string][]string{
		w[0] + "\n\n" + w[1] + "\n\n" + w[2]: {w[0], w[1], w[2]},
		w[0] + "\n\n" + w[2]:                 {w[0], "", w[2], ""},
		w[1]:                                 {"", w[1]},
	} {
		a := layertest.New(x, layer.Layer{Name: "no prompt"})
		a.Config.System = texts[0]
		for i, text := range texts[1:] {
			a.Layers = append(a.Layers, layer.Layer{Name: fmt.Sprint(i), Prompt: func(context.Context, chat.State) (string, error) { return text, nil }})
		}
		x.Given("the system prompt %q, and layers that add %q", texts[0], texts[1:])
		state, err := a.Turn()
		x.NoError(err, "A turn failed.")
		exercisetest.Equal(x, fmt.Sprintf("%q", want), fmt.Sprintf("%q", a.Requests()[0].Messages[0].Text()), "The system prompt is wrong.")
		exercisetest.Equal(x, 2, len(state.Messages), "The prompt must not enter the thread.")
	}
}

func TestExercise1_OffersTheToolsOfEachStep(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A tool can come and go while an agent runs. One step's tools must not stay for the next.")
	a, word := layertest.New(x), x.Word()
	offer := func(name string) layer.Layer {
		return layer.Layer{Name: name, ToolsFor: func(_ context.Context, state chat.State) ([]layer.Tool, error) {
			return []layer.Tool{{Tool: a.Tool(fmt.Sprint(name, len(state.Messages)))}}, nil
		}}
	}
	a.Layers = []layer.Layer{offer(word), {Name: "no tools"}, offer("also")}
	x.Given("the fixed tools edit and read, and two layers that name a tool after the number of messages")
	thread := a.Thread()
	for turn, n := range []int{1, 3} {
		_, err := thread.Start(chat.Add(message.Human("Hi."))).Final(x.Context())
		x.NoError(err, "A turn failed.")
		exercisetest.Equal(x, fmt.Sprintf("edit read %s%d also%d", word, n, n), toolNames(a.Requests()[turn]), "The request offers the wrong tools.")
	}
}

func TestExercise1_AFailureNamesItsLayer(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("In a list of ten layers, an error must say which one to look at. A request without its prompt or tools must not be sent.")
	name := x.Word()
	for part, l := range map[string]layer.Layer{
		"Prompt":   {Name: name, Prompt: func(context.Context, chat.State) (string, error) { return "", errBroken }},
		"ToolsFor": {Name: name, ToolsFor: func(context.Context, chat.State) ([]layer.Tool, error) { return nil, errBroken }},
	} {
		x.Given("a layer %q whose %s fails", name, part)
		a := layertest.New(x, l)
		_, err := a.Turn()
		x.ErrorIs(err, errBroken, "The turn must fail with the layer's error.")
		x.Contains(err.Error(), name, "The error does not name the layer.")
		exercisetest.Equal(x, 0, len(a.Requests()), "The model was asked all the same.")
	}

	x.Given("a layer %q that offers a second tool named edit", name)
	a := layertest.New(x)
	a.Layers = []layer.Layer{{Name: name, ToolsFor: func(context.Context, chat.State) ([]layer.Tool, error) {
		return []layer.Tool{{Tool: a.Tool("edit")}}, nil
	}}}
	_, err := a.Turn()
	x.Contains(fmt.Sprint(err), name, "The turn must fail with the error of toolset.with.")
}
