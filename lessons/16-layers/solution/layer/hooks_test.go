package layer_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/16-layers/solution/internal/layertest"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/shared/exercisetest"
)

// says returns a hook that notes the last message that it sees, and adds update.
func says(a *layertest.Agent, name string, update chat.Update) layer.Hook {
	return func(ctx context.Context, state chat.State) (chat.Update, error) {
		if graph.Running(ctx) == nil {
			return chat.Update{}, errors.New("the hook was not given its task's context")
		}
		a.Note(name + " saw " + last(state).Text())
		return update, nil
	}
}

func TestExercise6_HooksRunInOrderAndOnceATurn(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Hooks follow the order of the wrappers: the outermost layer is first on the way in, and last on the way out.")
	a := layertest.New(x)
	for _, name := range []string{"A", "B"} {
		hook := func(when string) layer.Hook {
			return func(context.Context, chat.State) (chat.Update, error) {
				a.Note(name + " " + when)
				return chat.Update{}, nil
			}
		}
		a.Layers = append(a.Layers, layer.Layer{Name: name, BeforeTurn: hook("before"), AfterModel: hook("reply"), AfterTurn: hook("after")})
	}
	a.Layers = slices.Insert(a.Layers, 1, layer.Approve(layer.UnlessReadOnly))
	x.Given("the layers A, approve and B, and a turn with one approved call")
	_, err := a.Turn(layertest.Calls("edit a"))
	mustPause(x, err)
	_, err = a.Answer(yes)
	x.NoError(err, "The run failed after the approval.")
	exercisetest.Equal(x, "A before, B before, B reply, A reply, edit a, B reply, A reply, B after, A after", a.Notes(), "The hooks ran in the wrong order.")
}

func TestExercise6_AHookSeesTheUpdatesBeforeIt(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Several hooks share one step, and each must work as if it had a step of its own.")
	a, w := layertest.New(x), x.Words(2)
	a.Layers = []layer.Layer{
		{Name: "A", BeforeTurn: says(a, "A", chat.Add(message.Human(w[0]))), AfterTurn: says(a, "A", chat.Add(message.AI("Bye.")))},
		{Name: "B", BeforeTurn: says(a, "B", chat.Add(message.Human("Be quick."))), AfterTurn: says(a, "B", chat.Add(message.AI(w[1])))},
	}
	x.Given("two layers whose BeforeTurn adds a human message, and whose AfterTurn adds an AI message")
	state, err := a.Turn()
	x.NoError(err, "The turn failed.")
	exercisetest.Equal(x, "A saw Go on., B saw "+w[0]+", B saw Done., A saw "+w[1], a.Notes(), "A hook saw the wrong state.")
	want := "human  Go on.\nhuman  " + w[0] + "\nhuman  Be quick.\nai     Done.\nai     " + w[1] + "\nai     Bye."
	exercisetest.Equal(x, want, message.Transcript(state.Messages), "The thread must get every hook's update, in order.")
}

func TestExercise6_AFailureNamesItsLayer(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A guard that fails has not let the input through. The error must say which layer to look at.")
	name := x.Word()
	for want, hook := range map[error]layer.Hook{
		errBroken: func(context.Context, chat.State) (chat.Update, error) { return chat.Update{}, errBroken },
		chat.ErrUnknownID: func(context.Context, chat.State) (chat.Update, error) {
			return chat.Add(chat.Remove{ID: "nobody"}), nil
		},
	} {
		x.Given("a hook of the layer %q that leads to the error: %v", name, want)
		for _, l := range []layer.Layer{{Name: name, BeforeTurn: hook}, {Name: name, AfterModel: hook}, {Name: name, AfterTurn: hook}} {
			_, err := layertest.New(x, l).Turn()
			x.ErrorIs(err, want, "The turn must fail with that error.")
			x.Contains(err.Error(), `layer "`+name+`"`, "The error does not name the layer.")
		}
	}
}

func TestExercise6_InputIsTheHumanMessagesAtTheEnd(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A turn can begin with several messages, and a guard must see them all.")
	human, ai := message.Human(x.Word()), message.AI("Hello.")
	for want, messages := range []chat.Messages{{human, ai}, {human}, {human, ai, human, human}} {
		x.Given("%s", message.Transcript(messages))
		exercisetest.Equal(x, message.Transcript(messages[len(messages)-want:]), message.Transcript(layer.Input(chat.State{Messages: messages})), "Input is wrong.")
	}
}

func TestExercise6_ASystemMessageDoesNotHideTheInput(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A layer further out may add a system message after the user's. A guard that then saw no input would let anything through.")
	human, system := message.Human(x.Word()), message.System("It is Monday.")
	messages := chat.Messages{message.Human("Hi."), message.ToolCall{ID: "call_1"}.Result("Done."), human, system, message.Human("Be quick."), system}
	before := message.Transcript(messages)
	x.Given("%s", before)
	want := message.Transcript(chat.Messages{human, message.Human("Be quick.")})
	exercisetest.Equal(x, want, message.Transcript(layer.Input(chat.State{Messages: messages})), "Input is wrong.")
	exercisetest.Equal(x, before, message.Transcript(messages), "Input changed the state's messages.")
}

func TestExercise6_RefusedInputNeverReachesTheModel(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The input is in the thread before any hook runs. If it stays there, the next turn sends it after all.")
	a, secret := layertest.New(x), "secret-"+x.Word()
	a.Layers = []layer.Layer{
		{Name: "guard", BeforeTurn: func(_ context.Context, state chat.State) (chat.Update, error) {
			if strings.Contains(message.Transcript(layer.Input(state)), secret) {
				return layer.Refuse(state, "No secrets."), nil
			}
			return chat.Update{}, nil
		}},
		{Name: "inner", BeforeTurn: says(a, "before", chat.Update{}), AfterTurn: says(a, "after", chat.Update{})},
	}
	x.Given("a guard that refuses the word %s, and input of two messages, of which the first holds it", secret)
	state, err := a.Thread().Start(chat.Add(message.Human(secret), message.Human("Log in."))).Final(x.Context())
	x.NoError(err, "A refusal is an answer, and no error.")
	exercisetest.Equal(x, 0, len(a.Requests()), "The model was asked.")
	exercisetest.Equal(x, "after saw No secrets.", a.Notes(), "After a refusal, no more BeforeTurn runs, and AfterTurn does.")
	exercisetest.Equal(x, 3, len(state.Messages), "Each refused message must be replaced, and the reason must follow.")
	x.True(state.Messages[0].Type() == message.TypeHuman && state.Messages[0].Text() != "", "The replacement must be a human message with some text.")

	_, err = a.Turn()
	x.NoError(err, "The next turn failed.")
	exercisetest.Equal(x, 1, len(a.Requests()), "The next turn must reach the model.")
	x.True(!strings.Contains(message.Transcript(a.Requests()[0].Messages), secret), "The next turn sent the refused text to the model.")
}
