package structured_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
)

func TestTheAnswersToolIsOfferedLast(t *testing.T) {
	thread, server := start(t, structured.New[forecast.Answer], mock.Options{})
	_, err := say(t, thread, "Hello")
	require.NoError(t, err)
	tools := server.Requests()[0].Tools
	require.Len(t, tools, 3)
	assert.Equal(t, "ResponseFormat", tools[2].Name)
	assert.Equal(t, "The final answer to the user.", tools[2].Description)
}

func TestNewRefusesWhatCannotWork(t *testing.T) {
	model := func(context.Context, llm.Request) (message.AIMessage, error) { return message.AI("Hi."), nil }
	_, err := structured.New[report](agent.Config{})
	assert.ErrorContains(t, err, "needs a Model")
	_, err = structured.New[int](agent.Config{Model: model})
	assert.ErrorContains(t, err, "not a struct")
	_, err = structured.NewNative[[]report](agent.Config{Model: model})
	assert.ErrorContains(t, err, "not a struct")
	clash := tool.Must(tool.New(structured.ToolName, "", forecaster.Weather))
	_, err = structured.New[report](agent.Config{Model: model, Tools: []tool.Tool{clash}})
	assert.ErrorContains(t, err, "rename your tool")
}

func TestAReminderIsSentAndNeverSaved(t *testing.T) {
	thread, server := start(t, structured.New[report], mock.Options{Script: []mock.Reply{
		{Content: "Sunny."}, {Content: "Very sunny."}, answering(reportOn("Oslo")), answering(reportOn("Lima")),
	}})
	_, err := say(t, thread, "Oslo?")
	require.NoError(t, err)
	state, err := say(t, thread, "Lima?")
	require.NoError(t, err)

	totals, err := message.Tally(state.Messages)
	require.NoError(t, err)
	assert.Equal(t, 2, totals.Turns)
	var roles []string
	requests := server.Requests()
	for _, m := range requests[3].Messages {
		roles = append(roles, m.Role)
	}
	assert.Equal(t, "system user assistant user assistant user assistant tool user", strings.Join(roles, " "))
	assert.Equal(t, requests[2].Messages, requests[3].Messages[:6], "a provider's prompt cache needs the same start")
}

func TestResumingBuysOneMoreAttempt(t *testing.T) {
	bad := answering(`{}`)
	thread, _ := start(t, structured.New[report], mock.Options{Script: []mock.Reply{
		answering(reportOn("Oslo")), bad, bad, bad, bad, answering(reportOn("Lima")),
	}})
	_, err := say(t, thread, "Oslo?")
	require.NoError(t, err)
	state, err := say(t, thread, "Lima?")
	assert.Equal(t, "no_structured_response", errkind.Of(err))
	_, err = structured.Read[report](state)
	require.ErrorIs(t, err, structured.ErrNoResponse)

	_, err = thread.Resume().Final(t.Context())
	require.ErrorIs(t, err, structured.ErrNoResponse)
	state, err = thread.Resume().Final(t.Context())
	require.NoError(t, err)
	got, err := structured.Read[report](state)
	require.NoError(t, err)
	assert.Equal(t, report{City: "Lima"}, got)
}

func TestAnAnswerBesideACallEndsTheTurn(t *testing.T) {
	both := answering(reportOn("Oslo"))
	both.ToolCalls = append(both.ToolCalls, mock.Call{Name: "get_weather_for_location", Arguments: reportOn("Oslo")})
	thread, _ := start(t, structured.New[report], mock.Options{Script: []mock.Reply{both, answering(reportOn("Lima"))}})
	state, err := say(t, thread, "Oslo?")
	require.NoError(t, err)
	assert.Empty(t, agent.OpenCalls(state.Messages))
	assert.JSONEq(t, reportOn("Oslo"), string(state.StructuredResponse))
	_, err = say(t, thread, "Lima?")
	assert.NoError(t, err)
}

func TestAProviderThatIgnoresTheFormatIsFoundOut(t *testing.T) {
	thread, server := start(t, structured.NewNative[report], mock.Options{Dialect: "anthropic"})
	_, err := say(t, thread, "Hello")
	require.ErrorIs(t, err, structured.ErrNoResponse)
	assert.Len(t, server.Requests(), structured.MaxAttempts)
}

type nested struct {
	Station int64    `json:"station"`
	Must    *string  `json:"must"`
	Reports []report `json:"reports,omitempty"`
	Main    *report  `json:"main,omitempty"`
}

func TestNullsAreDroppedAtAnyDepth(t *testing.T) {
	format, err := structured.FormatOf[nested]()
	require.NoError(t, err)
	got, err := format.Parse([]byte(`{"station":9007199254740993,"must":null,"main":null,"reports":[{"city":"Oslo","days":null}]}`))
	require.NoError(t, err)
	assert.Equal(t, `{"must":null,"reports":[{"city":"Oslo"}],"station":9007199254740993}`, string(got)) //nolint:testifylint // JSONEq would round the number

	_, err = reportFormat(t).Parse([]byte(`{"city":"Oslo"} and more`))
	assert.Error(t, err)

	inMap, err := structured.FormatOf[struct{ By map[string]report }]()
	require.NoError(t, err)
	_, err = inMap.Parse([]byte(`{"By":{"a":{"city":"Oslo","outlook":null}}}`))
	assert.NoError(t, err)
}

func TestStrictSchemaRequiresEveryKey(t *testing.T) {
	format, err := structured.FormatOf[nested]()
	require.NoError(t, err)
	text, strict := structured.StrictSchema(format.Schema)
	require.True(t, strict)
	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal(text, &schema))
	assert.ElementsMatch(t, []string{"station", "must", "reports", "main"}, schema.Required)
	for _, inner := range []*jsonschema.Schema{schema.Properties["main"].AnyOf[0], schema.Properties["reports"].Items} {
		assert.ElementsMatch(t, []string{"city", "outlook", "days"}, inner.Required)
		assert.Equal(t, "string", inner.Properties["city"].Type)
		assert.Equal(t, []*jsonschema.Schema{{Type: "string"}, {Type: "null"}}, inner.Properties["outlook"].AnyOf)
	}
}

func TestStrictSchemaLeavesAnOpenSchemaAlone(t *testing.T) {
	for _, of := range []func() (structured.Format, error){
		structured.FormatOf[struct{ By map[string]int }], structured.FormatOf[struct{ All []any }],
	} {
		format, err := of()
		require.NoError(t, err)
		text, strict := structured.StrictSchema(format.Schema)
		assert.False(t, strict)
		assert.Equal(t, format.Schema, text)
	}
}

func TestAnAnswerIsNoToolRound(t *testing.T) {
	oneRound := func(config agent.Config) (*chat.Builder, error) {
		config.MaxRounds = 1
		return structured.New[report](config)
	}
	look := mock.Reply{ToolCalls: []mock.Call{{Name: "get_weather_for_location", Arguments: reportOn("Oslo")}}}
	thread, _ := start(t, oneRound, mock.Options{Script: []mock.Reply{look, answering(reportOn("Oslo")), look, look}})
	_, err := say(t, thread, "Oslo?")
	require.NoError(t, err)
	_, err = say(t, thread, "Again?")
	require.ErrorIs(t, err, graph.ErrStepLimit)
	assert.ErrorContains(t, err, "MaxRounds")
}

func TestAnAnswerInTextIsAcceptedAtOnce(t *testing.T) {
	const answer = "{\"city\":\"a < b ```\"}"
	for _, text := range []string{
		answer, "```json\n" + answer + "\n```", "```JSON\r\n" + answer + "\r\n```\r\n", "```" + answer + "```",
		"````\n" + answer + "\n````", "Here you are:\n\n``` json\n" + answer + "\n```\nEnjoy!",
	} {
		for _, build := range []func(agent.Config) (*chat.Builder, error){structured.New[report], structured.NewNative[report]} {
			thread, _ := start(t, build, mock.Options{Script: []mock.Reply{{Content: text}}, RepeatLast: true})
			for range 2 { // the second request shows that the first turn left a valid history
				state, err := say(t, thread, "Weather?")
				require.NoError(t, err, text)
				assert.Equal(t, answer, string(state.StructuredResponse)) //nolint:testifylint // the spelling matters
				assert.Equal(t, 1, structured.Attempts(state.Messages))
			}
		}
	}
	fenced := "```json\n" + reportOn("Oslo") + "\n```\n"
	for _, text := range []string{fenced + fenced, "```json\n" + reportOn("Oslo"), "```\n" + reportOn("Atlantis") + "\n```", "````"} {
		_, err := reportFormat(t).Parse([]byte(text))
		assert.Error(t, err, text)
	}
}
