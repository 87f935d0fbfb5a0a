package forecaster_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

func TestExercise5_LocatesTheUser(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The tool has no arguments. All that it knows about the user comes from the context.")
	for _, c := range [][2]string{{"1", "Florida"}, {"2", "SF"}, {"11", "SF"}, {x.Word(), "SF"}, {"", "SF"}} {
		x.Given("the user's id is %q", c[0])
		got, err := forecaster.UserLocation(forecaster.WithUser(x.Context(), c[0]), struct{}{})
		require.NoError(x, err, "UserLocation failed, although WithUser had set a user.")
		require.Equal(x, c[1], got, "The user is in the wrong place.")
	}
}

func TestExercise5_EachContextHasItsOwnUser(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A server runs many users' turns at once. An id that is kept anywhere but in the context leaks from one to another.")
	ids := x.Words(2)
	first := forecaster.WithUser(x.Context(), ids[0])
	for i, ctx := range []context.Context{first, forecaster.WithUser(first, ids[1])} {
		x.Given("context 1 is from WithUser(%q)\ncontext 2 is from WithUser(%q), called after that", ids[0], ids[1])
		id, ok := forecaster.UserFrom(ctx)
		require.Equal(x, ids[i], id, "Two contexts were made, and UserFrom gave the wrong id for context %d.", i+1)
		require.True(x, ok, "UserFrom found the id, but said that there was none.")
	}
}

func TestExercise5_FailsWithoutAUser(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A guess would give a stranger a confident forecast for the wrong place.")
	_, err := forecaster.UserLocation(x.Context(), struct{}{})
	require.Error(x, err, "The context has no user, but UserLocation named a place.")
	_, ok := forecaster.UserFrom(x.Context())
	require.False(x, ok, "The context has no user, but UserFrom said that it has.")
}

// spy is a context that notes the key of the last value asked of it.
type spy struct {
	context.Context
	key any
}

func (s *spy) Value(key any) any { s.key = key; return nil }

func TestExercise5_UsesAPrivateKey(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Keys are compared by type and value. Any other package could choose the same string, and overwrite the user.")
	s := &spy{Context: x.Context()}
	forecaster.UserFrom(s)
	require.NotNil(x, s.key, "UserFrom did not ask the context for a value.")
	if kind := fmt.Sprintf("%T", s.key); !strings.Contains(kind, "forecaster.") {
		x.Mismatch("a type declared in the package forecaster", kind, "The context's key has a type that other packages can use.")
	}
}

func TestExercise5_KeepsTheParentContext(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The run goes on under the new context, so cancelling the old one must still stop it.")
	parent, cancel := context.WithCancel(x.Context())
	ctx := forecaster.WithUser(parent, "1")
	cancel()
	require.Error(x, ctx.Err(), "The parent was cancelled, but the context from WithUser was not.")
}

func TestExercise5_TheForecasterFindsItsUser(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This is the whole lesson at work. The id travels through the loop, the tools node and Answer, and never reaches the model.")
	server := mocktest.New(x, mock.Options{})
	config, err := forecaster.Config(wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: server.HTTPClient()}).Reply)
	require.NoError(x, err, "The forecaster's tools could not be made.")
	g, err := agent.Compile(config)
	require.NoError(x, err, "The forecaster's graph did not compile.")
	const id = "user-4711"
	state, err := g.Start(chat.Add(message.Human("what is the weather outside?"))).Final(forecaster.WithUser(x.Context(), id))
	x.Given("%s", message.Transcript(state.Messages))
	require.NoError(x, err, "The turn failed.")
	require.Contains(x, message.Transcript(state.Messages), "It's always sunny in SF!", "The forecaster did not get the weather where its user is.")
	for _, request := range server.Requests() {
		require.NotContains(x, string(request.Raw), id, "The user's id was sent to the model.")
	}
}
