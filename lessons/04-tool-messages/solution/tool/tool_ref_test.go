package tool_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
)

func TestSchemaOf(t *testing.T) {
	schema, err := tool.SchemaOf[query]()
	require.NoError(t, err)
	assert.JSONEq(t, `{"type":"object","required":["city"],"additionalProperties":false,"properties":{
		"city":{"type":"string","description":"the city's name in English"},"station":{"type":"integer"}}}`, string(schema.JSON))
	assert.Error(t, schema.Validate(json.RawMessage(`{"city":`)))

	schema, err = tool.SchemaOf[struct{}]()
	require.NoError(t, err)
	assert.Contains(t, string(schema.JSON), `"properties":{}`)

	_, err = tool.SchemaOf[[]string]()
	assert.ErrorContains(t, err, "not a struct")
	_, err = tool.SchemaOf[struct{ C chan int }]()
	assert.Error(t, err)
}

func TestNewToolboxRefuses(t *testing.T) {
	named := func(name string) tool.Tool { return tool.Tool{Spec: llm.ToolSpec{Name: name}, Run: failsWith(nil)} }
	for want, tools := range map[string][]tool.Tool{
		`name "" must`:    {named("")},
		`name "a b" must`: {named("a b")},
		"1 to 64":         {named(strings.Repeat("a", 65))},
		"two tools":       {named("a"), named("a")},
		"no Run":          {{Spec: llm.ToolSpec{Name: "a"}}},
	} {
		_, err := tool.NewToolbox(tools...)
		assert.ErrorContains(t, err, want)
	}
	box, err := tool.NewToolbox(named("b"), named(strings.Repeat("a", 64)))
	require.NoError(t, err)
	assert.Equal(t, []string{"b", strings.Repeat("a", 64)}, box.Names())
}

func TestACallWithoutArgumentsHasAnEmptyObject(t *testing.T) {
	box, err := tool.NewToolbox(tool.Must(tool.New("ping", "", func(context.Context, struct{}) (string, error) { return "pong", nil })))
	require.NoError(t, err)
	for _, args := range []string{"", "null"} { // as in a stored message that lacks them
		got, err := box.Answer(t.Context(), message.ToolCall{ID: "call_1", Name: "ping", Args: json.RawMessage(args)})
		require.NoError(t, err)
		assert.Equal(t, "pong", got.Text())
	}
}

func TestMustPanicsOnAnError(t *testing.T) {
	assert.PanicsWithError(t, errOffline.Error(), func() { tool.Must(tool.Tool{}, errOffline) })
}

func BenchmarkAnswer(b *testing.B) {
	box, err := tool.NewToolbox(tool.Must(tool.New("echo", "", func(_ context.Context, q query) (string, error) { return q.City, nil })))
	require.NoError(b, err)
	call := message.NewToolCall("call_1", "echo", `{"city":"Oslo"}`)
	b.ReportAllocs()
	for b.Loop() {
		if m, err := box.Answer(b.Context(), call); err != nil || m.IsError {
			b.Fatal(m, err)
		}
	}
}

func TestArgumentsAreCheckedBeforeAnythingRuns(t *testing.T) {
	handMade := tool.Tool{
		Spec: llm.ToolSpec{Name: "tag", Parameters: json.RawMessage(`{"type":"object","properties":{"tags":{"type":["array","null"]}},"required":["tags"]}`)},
		Run:  failsWith(errOffline),
	}
	assert.NoError(t, handMade.Check([]byte(`{"tags":[]}`)))
	assert.ErrorIs(t, handMade.Check(nil), tool.ErrBadArguments)

	box, err := tool.NewToolbox(handMade)
	require.NoError(t, err)
	assert.Contains(t, string(box.Specs()[0].Parameters), `"type":"array"`)
	got, err := box.Answer(t.Context(), message.NewToolCall("call_1", "tag", `{"tags":7}`))
	require.NoError(t, err)
	assert.Contains(t, got.Text(), "bad arguments")

	handMade.Spec.Parameters = json.RawMessage(`{"pattern":"(?=x)"}`) // Go's regexp has no lookahead
	require.Error(t, handMade.Check(nil))
	assert.NotErrorIs(t, handMade.Check(nil), tool.ErrBadArguments)
	box, err = tool.NewToolbox(handMade)
	require.NoError(t, err)
	got, err = box.Answer(t.Context(), message.NewToolCall("call_1", "tag", `{}`))
	require.NoError(t, err)
	assert.Contains(t, got.Text(), errOffline.Error())
}

// This also runs on release 1's answer to 4.1, which calls json.Marshal.
func TestTheModelReadsAResultAsItWasWritten(t *testing.T) {
	answer := func(made tool.Tool) string {
		box, err := tool.NewToolbox(made)
		require.NoError(t, err)
		got, err := box.Answer(t.Context(), message.NewToolCall("call_1", "f", ""))
		require.NoError(t, err)
		return got.Text()
	}
	returns := func(text string) tool.Tool {
		return tool.Must(tool.New("f", "", func(context.Context, struct{}) (string, error) { return text, nil }))
	}
	code := tool.Must(tool.New("f", "", func(context.Context, struct{}) (query, error) { return query{City: `a < b && \u003c`}, nil }))
	assert.Equal(t, `{"city":"a < b && \\u003c"}`, answer(code)) //nolint:testifylint // the spelling matters

	texts := []string{`a \u003c b`, `{"a": "\u003c"}`, `["\u003c"]` + "\n"}
	if direct, _ := code.Run(t.Context(), []byte("{}")); strings.Contains(direct, "<") {
		texts = append(texts, `{"a":"\u003c"}`) // with json.Marshal in New, this could be a struct's JSON
	}
	for _, text := range texts {
		assert.Equal(t, text, answer(returns(text)))
	}
}
