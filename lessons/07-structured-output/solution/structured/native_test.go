package structured_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

func TestExercise4_AsksForTheSchema(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The answer is text here, so the model must stay free to call no tool. And a provider refuses a strict schema that breaks strict mode's rules.")
	type open struct {
		Winds map[string]int `json:"winds"`
	}
	withMap, err := structured.FormatOf[open]()
	require.NoError(x, err)
	for _, format := range []structured.Format{reportFormat(x), withMap} {
		x.Given("schema  %s", format.Schema)
		request := llm.Request{Messages: chat.Messages{message.Human(x.City() + "?")}, Tools: []llm.ToolSpec{{Name: x.Word()}}, MaxTokens: 99}
		got := format.AskNative(request)
		require.NotNil(x, got.Format, "The request has no Format.")
		schema, strict := structured.StrictSchema(format.Schema)
		require.Equal(x, llm.JSONFormat{Name: structured.ToolName, Schema: schema, Strict: strict}, *got.Format, "The request has the wrong Format.")
		got.Format = nil
		require.Equal(x, request, got, "AskNative changed more than the Format.")
	}
}

func TestExercise4_RemindsAfterBadText(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Bad text has no call for a tool message to answer. Only the reminder tells the model what was wrong.")
	format := reportFormat(x)
	history := chat.Messages{message.Human("Weather?"), message.AI(reportOn("Atlantis"))}
	x.Given("%s", message.Transcript(history))
	got := format.AskNative(llm.Request{Messages: history}).Messages
	require.True(x, len(got) == 3 && structured.IsReminder(got[2]), "The request should end with a reminder from Remind, but it is:\n%s", message.Transcript(got))
	require.Contains(x, got[2].Text(), "under water", "The reminder does not hold Parse's error.")
	require.Contains(x, got[2].Text(), string(format.Schema), "The reminder does not hold the schema.")

	history[1] = message.AI(reportOn(x.City()))
	x.Given("%s", message.Transcript(history))
	x.Why("A thread that someone has edited can end on good text. Then Parse's error is nil.")
	require.NotPanics(x, func() { got = format.AskNative(llm.Request{Messages: history}).Messages }, "AskNative panicked.")
	require.Contains(x, got[len(got)-1].Text(), string(format.Schema), "The reminder does not hold the schema.")
}

func TestExercise4_TakesTheTextAsTheAnswer(t *testing.T) {
	x := exercisetest.Begin(t)
	format, city := reportFormat(x), x.City()
	for _, c := range []struct {
		reply     message.AIMessage
		want, why string
	}{
		{message.AI(fmt.Sprintf(`{"city":%q,"outlook":null,"days":null}`, city)), reportOn(city), "In strict mode a model writes null for each optional field that it has no use for."},
		{message.AI("Sunny in " + city + "."), "", "Some providers ignore the Format and say nothing about it, so always check."},
		{message.AI(reportOn("Atlantis")), "", "A provider knows your schema, but not your Validate."},
		{message.AI(reportOn(city), lookUp("call_1", city)), "", "A reply that calls a tool has not finished, whatever its text."},
	} {
		c.reply.ID = "reply"
		x.Given("%s", message.Transcript(chat.Messages{c.reply}))
		x.Why(c.why)
		update := format.AnswerText(c.reply)
		require.Equal(x, chat.Messages{c.reply}, update.Messages, "The update should hold the reply and nothing else.")
		require.Equal(x, c.want, string(update.StructuredResponse), "The update has the wrong StructuredResponse.")
		require.Equal(x, c.want == "", update.StructuredResponse == nil, "With no answer, StructuredResponse must be nil and not just empty.")
	}

	x.Given("a reply that has no id")
	x.Why("The reducer knows a message only by its id.")
	require.NotEmpty(x, format.AnswerText(message.AI("Sunny.")).Messages[0].MessageID(), "The reply in the update has no id.")
}

func TestExercise4_RunsATurn(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The mock is as strict as a real server about a response format.")
	city := x.City()
	x.Given("human  Weather in %s?", city)
	thread, _ := start(x, structured.NewNative[forecast.Answer], mock.Options{})
	state, err := say(x, thread, "Weather in "+city+"?")
	require.NoError(x, err, "The turn failed.")
	require.Contains(x, forecast.Text(state.StructuredResponse), "sunny in "+city, "The answer lacks the forecast.")
}
