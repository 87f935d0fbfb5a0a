package conversation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

func newForecaster(t testing.TB) (*chat.Graph, *mock.Model) {
	t.Helper()
	model := mocktest.New(t, mock.Options{})
	config, err := forecaster.Config(wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "m", HTTP: model.HTTPClient()}).Reply)
	require.NoError(t, err, "The test could not make the forecaster.")
	g, err := agent.Compile(config)
	require.NoError(t, err, "The test could not make the forecaster.")
	return g, model
}

func say(text string) chat.Update { return chat.Add(message.Human(text)) }

func weatherCalls(cities ...string) []message.ToolCall {
	calls := make([]message.ToolCall, len(cities))
	for i, city := range cities {
		calls[i] = message.NewToolCall("call_"+city, "get_weather_for_location", fmt.Sprintf(`{"city":%q}`, city))
	}
	return calls
}

func answerOpenCalls(x *exercisetest.T, history ...message.BaseMessage) (chat.Update, bool) {
	x.Given("%s", message.Transcript(history))
	return conversation.AnswerOpenCalls(chat.State{Messages: chat.Add(history...).Messages})
}

func answersJust(x *exercisetest.T, open []message.ToolCall, history ...message.BaseMessage) {
	update, needed := answerOpenCalls(x, history...)
	require.True(x, needed, "AnswerOpenCalls returned false, though a call is open.")
	var want, got []string
	for _, call := range open {
		want = append(want, "a failed tool message for "+call.ID)
	}
	for _, m := range update.Messages {
		switch answer, isTool := m.(message.ToolMessage); {
		case !isTool:
			got = append(got, fmt.Sprintf("a message of type %s", m.Type()))
		case answer.IsError:
			got = append(got, "a failed tool message for "+answer.ToolCallID)
		default:
			got = append(got, "a successful tool message for "+answer.ToolCallID)
		}
	}
	require.Equal(x, strings.Join(want, "\n"), strings.Join(got, "\n"), "The update must hold one failure for each open call, in order, and nothing else.")
	for _, m := range update.Messages {
		require.NotEmpty(x, m.MessageID(), "A tool message has no id of its own, so the reducer would refuse it. chat.Add gives each message one.")
		require.NotEmpty(x, strings.TrimSpace(strings.TrimPrefix(m.Text(), "Error:")), "An answer does not tell the model what happened.")
	}
}

func TestExercise4_AnswersAnOpenCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A server refuses a conversation with an unanswered call, and this one is saved: every later turn would fail.")
	calls := weatherCalls(x.City())
	answersJust(x, calls, message.Human("Weather?"), message.AI("", calls...))
}

func TestExercise4_AnswersEachOpenCallOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A server wants exactly one tool message for each call. None is refused, and so are two.")
	calls := weatherCalls(x.Cities(4)...)
	answersJust(x, calls, message.Human("Weather?"), message.AI("Let me look.", calls...))
	answersJust(x, []message.ToolCall{calls[1], calls[3]},
		message.Human("Weather?"), message.AI("", calls[0]), calls[0].Result("Sunny."), message.AI("", calls[1:]...), calls[2].Result("Sunny."))
}

func TestExercise4_LeavesAWholeConversationAlone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This runs before every turn, and nearly every turn follows one that finished.")
	call := weatherCalls(x.City())[0]
	history := []message.BaseMessage{message.Human("Weather?"), message.AI("", call), call.Result("Sunny."), message.AI("Sun-sational.")}
	for _, length := range []int{4, 3, 1, 0} {
		_, needed := answerOpenCalls(x, history[:length]...)
		require.False(x, needed, "AnswerOpenCalls returned true, though no call is open.")
	}
}

func TestExercise4_ANewTurnWorksAfterACrash(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A user who comes back after a crash types something new. They do not know that a turn was left open.")
	g, _ := newForecaster(x)
	thread, cities := conversation.In(g, new(store.Memory), "t"), x.Cities(2)
	for step, err := range thread.Start(say("Weather in " + cities[0] + " and " + cities[1] + "?"))(t.Context()) {
		require.NoError(x, err, "The first turn failed.")
		if len(agent.OpenCalls(step.State.Messages)) > 0 {
			x.Given("%s\n(the process stops here, and the next turn is \"My name is Ada\")", message.Transcript(step.State.Messages))
			break
		}
	}
	state, err := thread.Start(say("My name is Ada")).Final(t.Context())
	require.NoError(x, err, "The turn after the crash failed.")
	var types []string
	for _, m := range state.Messages {
		types = append(types, string(m.Type()))
	}
	require.Equal(x, "human ai tool tool human ai", strings.Join(types, " "), "The thread holds the wrong messages.")
}
