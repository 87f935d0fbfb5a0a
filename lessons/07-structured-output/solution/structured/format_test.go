package structured_test

import (
	"errors"
	"fmt"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise1_TakesItsSchemaFromTheType(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The schema is all that the model knows about your type.")
	want, err := tool.SchemaOf[report]()
	require.NoError(x, err)
	require.Equal(x, string(want.JSON), string(reportFormat(x).Schema), "The format's Schema is not that of its type.")
}

func TestExercise1_RefusesATypeWithNoSchema(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A call's arguments are always a JSON object. Say so when the agent is built, not in the middle of a turn.")
	x.Given("FormatOf[string]()")
	_, err := structured.FormatOf[string]()
	x.Solved(err)
	require.Error(x, err, "FormatOf accepted a type that is not a struct.")
}

func TestExercise1_ParsesAGoodAnswer(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Models often write null for an optional field. That means the same as leaving it out, and is not worth another request.")
	format, city := reportFormat(x), x.City()
	full := fmt.Sprintf(`{"city":%q,"outlook":%q,"days":3}`, city, x.Word())
	for _, c := range [][2]string{
		{reportOn(city), reportOn(city)},
		{full, full},
		{fmt.Sprintf(`{"city":%q,"outlook":null}`, city), reportOn(city)},
	} {
		x.Given("data  %s", c[0])
		got, err := format.Parse([]byte(c[0]))
		require.NoError(x, err, "Parse refused a good answer.")
		require.JSONEq(x, c[1], string(got), "Parse returned another answer than it was given.")
	}
}

func TestExercise1_TakesATypeThatIsNoValidator(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Most answer types have no rules of their own.")
	format, err := structured.FormatOf[forecaster.Place]()
	require.NoError(x, err, "FormatOf refused a struct without a Validate method.")
	_, err = format.Parse([]byte(reportOn("Atlantis")))
	require.NoError(x, err, "Parse refused a good answer of a type without a Validate method.")
}

func TestExercise1_SaysWhyAnAnswerIsBad(t *testing.T) {
	x := exercisetest.Begin(t)
	format := reportFormat(x)
	for _, c := range []struct{ data, cause, why string }{
		{`{"outlook":"fog"}`, "city", "json.Unmarshal does not mind a missing field. Only the schema does."},
		{`{"city":null}`, "city", "Null may stand for an optional field, but not for a required one."},
		{`{"city":"Oslo","mood":"fine"}`, "mood", "An unknown key is often a known one misspelt, and its value would be lost."},
		{`{"city":7}`, "city", "The model can fix only what it is told about."},
		{`Sunny.`, "invalid character", "A model can write anything."},
		{`{"city":"Oslo","days":1e1}`, "days", "Go cannot decode 1e1 into an integer. Read would fail later, when the model can no longer help."},
		{reportOn("Atlantis"), "under water", "The type's own Validate refuses this city. It has a pointer receiver, so only *T has the method."},
	} {
		x.Given("type report struct {\n  City    string `json:\"city\"`\n  Outlook string `json:\"outlook,omitempty\"`\n  Days    int8   `json:\"days,omitempty\"`\n}\ndata  %s", c.data)
		x.Why(c.why)
		_, err := format.Parse([]byte(c.data))
		require.Error(x, err, "Parse accepted a bad answer.")
		require.ErrorContains(x, err, c.cause, "Parse's error does not hold the cause.")
	}
}

func TestExercise1_RefusesWhatDoesNotDecode(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("To the schema, an address is any string. Only decoding shows that this one is no address.")
	type station struct {
		Host netip.Addr `json:"host"`
	}
	format, err := structured.FormatOf[station]()
	require.NoError(x, err, "FormatOf refused a plain struct.")
	word := x.Word()
	x.Given("the field host is a netip.Addr\ndata  {\"host\":%q}", word)
	_, err = format.Parse([]byte(`{"host":"` + word + `"}`))
	require.Error(x, err, "Parse accepted an answer that does not decode.")
	require.ErrorContains(x, err, word, "Parse's error does not hold the cause.")
}

func TestExercise1_JudgesEachAnswerAlone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("json.Unmarshal leaves alone the fields that its data lacks. Decode into a new T each time, or one turn's answer leaks into the next.")
	format, err := structured.FormatOf[warning]()
	require.NoError(x, err, "FormatOf refused a plain struct.")
	x.Given("first   {\"level\":9}, which Validate refuses\nsecond  {}")
	_, err = format.Parse([]byte(`{"level":9}`))
	require.Error(x, err, "Parse accepted an answer that its Validate refuses.")
	_, err = format.Parse([]byte(`{}`))
	require.NoError(x, err, "Parse refused a good answer after a bad one.")
}

type warning struct {
	Level int `json:"level,omitempty"`
}

func (w warning) Validate() error {
	if w.Level > 5 {
		return errors.New("the level is over 5")
	}
	return nil
}
