package structured_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/shared/exercisetest"
)

// answerCalls checks what holds for every reply, and returns the tool messages.
func answerCalls(x *exercisetest.T, format structured.Format, calls ...message.ToolCall) (chat.Update, []message.ToolMessage) {
	reply := message.AI("", calls...)
	if len(calls) == 0 {
		reply = message.AI("Expect " + x.Word() + ".")
	}
	reply.ID = "reply"
	x.Given("%s", message.Transcript(chat.Messages{reply}))
	update := format.AnswerCalls(reply)
	require.NotEmpty(x, update.Messages, "The update holds no messages, not even the reply.")
	require.Equal(x, reply, update.Messages[0], "The update does not begin with the reply as it came.")

	var want, got []string
	var results []message.ToolMessage
	for _, call := range calls {
		if structured.IsResponse(call) {
			want = append(want, call.ID)
		}
	}
	for _, m := range update.Messages[1:] {
		result, ok := m.(message.ToolMessage)
		require.True(x, ok, "Only tool messages may follow the reply, but one is a %T.", m)
		require.NotEmpty(x, result.ID, "A tool message has no id, so the reducer would refuse it. chat.Add gives ids.")
		require.NotEmpty(x, result.Text(), "A tool message has no text.")
		require.Equal(x, structured.ToolName, result.Name, "A tool message does not name its tool, as Result and Failure do.")
		got, results = append(got, result.ToolCallID), append(results, result)
	}
	require.Equal(x, want, got, "These are not the calls that the update should answer.")
	return update, results
}

func TestExercise2_AcceptsAGoodAnswer(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The turn is over, but the thread is not. A server refuses the next turn if this call has no tool message.")
	city := x.City()
	update, results := answerCalls(x, reportFormat(x), response("call_1", fmt.Sprintf(`{"city":%q,"outlook":null}`, city)))
	require.False(x, results[0].IsError, "A good answer got a failure.")
	require.Equal(x, reportOn(city), string(update.StructuredResponse), "StructuredResponse is not what Parse returned.")
}

func TestExercise2_SendsABadAnswerBack(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The tool message is how the model learns what to fix.")
	update, results := answerCalls(x, reportFormat(x), response("call_1", reportOn("Atlantis")))
	require.Nil(x, update.StructuredResponse, "An answer that Parse refuses became the StructuredResponse.")
	require.True(x, results[0].IsError, "A bad answer's tool message is not a Failure.")
	require.Contains(x, results[0].Text(), "under water", "The failure does not hold Parse's error.")
}

func TestExercise2_RefusesBrokenJSON(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A call with InvalidArgs has {} as its Args. This test's type has only optional fields, so {} would pass for an answer.")
	format, err := structured.FormatOf[warning]()
	require.NoError(x, err)
	broken := fmt.Sprintf(`{level: %d`, x.IntN(100))
	update, results := answerCalls(x, format, response("call_1", broken))
	require.Nil(x, update.StructuredResponse, "Broken JSON became an answer.")
	require.True(x, results[0].IsError, "Broken JSON did not get a Failure.")
	require.Contains(x, results[0].Text(), broken, "The failure does not quote what the model wrote.")
}

func TestExercise2_RefusesSeveralAnswers(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("You cannot know which answer was meant, and each call needs its own tool message.")
	cities := x.Cities(2)
	for _, calls := range [][]message.ToolCall{
		{response("call_1", reportOn(cities[0])), response("call_2", reportOn(cities[1]))},
		{response("call_1", `{}`), lookUp("call_2", cities[0]), response("call_3", reportOn(cities[0])), response("call_4", `{`)},
	} {
		update, results := answerCalls(x, reportFormat(x), calls...)
		require.Nil(x, update.StructuredResponse, "One of several answers was accepted.")
		for _, result := range results {
			require.True(x, result.IsError, "%s is one of several answers, but did not get a Failure.", result.ToolCallID)
		}
	}
}

func TestExercise2_LeavesOtherCallsOpen(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The tools node runs the calls that are still open. A real tool's call is not an answer, whatever its arguments look like.")
	format, cities := reportFormat(x), x.Cities(2)
	update, _ := answerCalls(x, format, lookUp("call_1", cities[0]))
	require.Nil(x, update.StructuredResponse, "Another tool's arguments became the answer.")
	update, _ = answerCalls(x, format)
	require.Nil(x, update.StructuredResponse, "Plain text became the answer.")
	update, _ = answerCalls(x, format, lookUp("call_1", cities[0]), response("call_2", reportOn(cities[1])), lookUp("call_3", cities[0]))
	require.Equal(x, reportOn(cities[1]), string(update.StructuredResponse), "One answer beside other calls should be accepted.")
}
