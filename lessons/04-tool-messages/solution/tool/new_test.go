package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/exercisetest"
)

type query struct {
	City    string `json:"city" jsonschema:"the city's name in English"`
	Station int64  `json:"station,omitempty"`
}

var errOffline = errors.New("station offline")

func newTool[In, Out any](x *exercisetest.T, fn func(context.Context, In) (Out, error)) tool.Tool {
	made, err := tool.New("get_weather", "Report the weather.", fn)
	require.NoError(x, err, "New refused a function that breaks no rule.")
	require.True(x, made.Run != nil, "The tool has no Run function.")
	return made
}

func run(x *exercisetest.T, made tool.Tool, args string) (string, error) {
	x.Given("arguments  %s", args)
	return made.Run(x.Context(), json.RawMessage(args))
}

func returning[Out any](x *exercisetest.T, out Out, err error) (string, error) {
	made := newTool(x, func(context.Context, struct{}) (Out, error) { return out, err })
	x.Given("the function returns  %#v, %v", out, err)
	return made.Run(x.Context(), json.RawMessage("{}"))
}

func TestExercise1_DescribesTheTool(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The spec is all that a model ever learns about a tool.")
	name, description := "get_"+x.Word(), "Report on "+x.City()+"."
	made, err := tool.New(name, description, func(context.Context, query) (string, error) { return "", nil })
	require.NoError(x, err, "New refused a function that breaks no rule.")
	schema, err := tool.SchemaOf[query]()
	require.NoError(x, err, "The given SchemaOf failed.")
	require.Equal(x, name, made.Spec.Name, "The spec has the wrong name.")
	require.Equal(x, description, made.Spec.Description, "The spec has the wrong description.")
	require.Equal(x, string(schema.JSON), string(made.Spec.Parameters), "The spec's parameters are not the schema of the function's argument.")
}

func TestExercise1_DecodesTheArguments(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Each call gets just what the model wrote, digit for digit, and nothing from the call before.")
	made := newTool(x, func(_ context.Context, q query) (string, error) {
		return fmt.Sprint(q.City, ", station ", q.Station), nil
	})
	cities := x.Cities(2)
	for _, c := range [][2]string{
		{`{"city":"` + cities[0] + `","station":9007199254740993}`, cities[0] + ", station 9007199254740993"},
		{`{"city":"` + cities[1] + `"}`, cities[1] + ", station 0"},
	} {
		got, err := run(x, made, c[0])
		require.NoError(x, err, "Run refused arguments that fit the schema.")
		require.Equal(x, c[1], got, "Run did not return the function's text for these arguments.")
	}
}

func TestExercise1_EncodesOtherResultsAsJSON(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A model reads only text. JSON keeps the names of a struct's fields, and would add useless quotes to a string.")
	city := x.City()
	requireText := func(want string) func(string, error) {
		return func(got string, err error) {
			require.NoError(x, err, "Run failed, although the function did not.")
			require.Equal(x, want, got, "The result became the wrong text.")
		}
	}
	requireText(`{"city":"` + city + `","station":4}`)(returning(x, query{city, 4}, nil))
	requireText(`["` + city + `"]`)(returning(x, []string{city}, nil))
	requireText(`"Wet"`)(returning(x, `"Wet"`, nil))
	requireText("")(returning(x, "", nil))
	_, err := returning(x, map[bool]int{true: 1}, nil)
	require.Error(x, err, "This result has no JSON, and Run did not say so.")
}

func TestExercise1_RefusesBadArguments(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A model can write anything, and json.Unmarshal alone accepts a missing or unknown key. Told the cause, the model can try again.")
	ran := false
	made := newTool(x, func(context.Context, query) (string, error) { ran = true; return "", nil })
	extra := x.Word()
	for _, c := range [][2]string{
		{`{}`, "city"},
		{`{"city":7}`, "city"},
		{`{"city":"Oslo","` + extra + `":true}`, extra},
		{`{"city":"Oslo","station":1e30}`, "station"},
	} {
		_, err := run(x, made, c[0])
		require.False(x, ran, "The function ran, although the arguments do not fit its type.")
		require.ErrorIs(x, err, tool.ErrBadArguments, "Run did not refuse these arguments as bad.")
		require.ErrorContains(x, err, c[1], "The error does not hold the cause.")
	}
}

func TestExercise1_RefusesWhatDoesNotDecode(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("To the schema, an address is any string. Only decoding shows that this one is no address.")
	type ping struct {
		Host netip.Addr `json:"host"`
	}
	ran, word := false, x.Word()
	made := newTool(x, func(context.Context, ping) (string, error) { ran = true; return "", nil })
	_, err := run(x, made, `{"host":"`+word+`"}`)
	require.False(x, ran, "The function ran, although its argument, a netip.Addr, could not be decoded.")
	require.ErrorIs(x, err, tool.ErrBadArguments, "Run did not refuse these arguments as bad.")
	require.ErrorContains(x, err, word, "The error does not hold the cause.")
}

func TestExercise1_PassesOnTheContextAndTheError(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The context is how a tool is stopped. Its error is its own, and must not be blamed on the model's arguments.")
	_, err := returning(x, "half a report", errOffline)
	require.ErrorIs(x, err, errOffline, "Run did not return the function's error.")
	require.NotErrorIs(x, err, tool.ErrBadArguments, "The arguments were good.")

	ctx, cancel := context.WithCancel(x.Context())
	defer cancel()
	x.Given("the call's context is cancelled while the function runs")
	_, err = newTool(x, func(ctx context.Context, _ struct{}) (string, error) { cancel(); return "", ctx.Err() }).Run(ctx, json.RawMessage("{}"))
	require.ErrorIs(x, err, context.Canceled, "The function did not get Run's context.")
}

func TestExercise1_FailsIfThereIsNoSchema(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Arguments are always a JSON object. A mistake in a tool's type should show at start-up, not at the first call.")
	_, err := tool.New("shout", "", func(_ context.Context, text string) (string, error) { return text, nil })
	x.Solved(err)
	require.Error(x, err, "New accepted a function whose argument is a string, for which SchemaOf fails.")
}
