package message_test

import (
	"embed"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercisetest"
)

//go:embed testdata/stored-v*.jsonl
var samples embed.FS

// decode calls DecodeStored, and keeps the JSON as evidence for a failure.
func decode(x *exercisetest.T, format string, args ...any) (message.SerializedMessage, error) {
	data := fmt.Sprintf(format, args...)
	x.Given("stored  %s", data)
	return message.DecodeStored([]byte(data))
}

func TestExercise3_ReadsAllFourTypes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A conversation is loaded before every turn. A field that is lost here is lost to the model.")
	sample, err := samples.ReadFile(fmt.Sprintf("testdata/stored-v%d.jsonl", message.StoredFormat))
	require.NoError(x, err, "The test could not open its sample file.")
	for line := range strings.Lines(strings.ReplaceAll(string(sample), "Oslo", x.City())) {
		line = strings.TrimSpace(line)
		m, err := decode(x, "%s", line)
		require.NoError(x, err, "DecodeStored refused a good message.")
		require.Equal(x, line, asJSON(x, m), "Stored again, the message is not what it was.")
	}
}

func TestExercise3_KeepsArgumentsDigitForDigit(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Decoded into any, a number becomes a float64, which holds about 16 digits. The tool would look up the wrong station.")
	args := fmt.Sprintf(`{"station":%d}`, int64(9007199254740993)+2*int64(x.IntN(1000)))
	m, err := decode(x, `{"id":"m1","type":"ai","content":"","tool_calls":[{"id":"call_1","name":"read_station","args":%s}]}`, args)
	require.NoError(x, err, "DecodeStored refused a good message.")
	require.Len(x, m.ToolCalls, 1, "DecodeStored lost the call.")
	require.Equal(x, args, string(m.ToolCalls[0].Args), "The call's arguments changed.")
}

func TestExercise3_IgnoresUnknownKeys(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A newer version of your program may add a key. The older version must still be able to read the conversation.")
	m, err := decode(x, `{"id":"m1","type":"human","content":"hi",%q:true}`, x.Word())
	require.NoError(x, err, "DecodeStored refused a message over a key that it could ignore.")
	require.Equal(x, "hi", m.Content.String(), "The content changed.")
}

func TestExercise3_RefusesAnUnknownType(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The type says who spoke. A guess could turn a tool's output into the user's orders.")
	for _, name := range []string{"user", "assistant", "AI", "", x.Word()} {
		_, err := decode(x, `{"id":"m1","type":%q,"content":"hi"}`, name)
		requireFieldError(x, "type", err, "DecodeStored did not refuse this type.")
	}
	_, err := decode(x, `{"id":"m1","role":"user","content":"hi"}`)
	requireFieldError(x, "type", err, "DecodeStored took a page message for a stored one.")
}

func TestExercise3_RefusesAResultWithoutItsCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The tool's name is not enough: one reply can call the same tool twice. Only tool_call_id says which answer is whose.")
	_, err := decode(x, `{"id":"m1","type":"tool","name":"get_weather_for_location","content":%q}`, x.Word())
	requireFieldError(x, "tool_call_id", err, "DecodeStored did not refuse a tool message that answers no call.")
}

func TestExercise3_RefusesCallsFromAnyoneButTheModel(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Your agent will run the calls that it finds in a conversation. Only the model may put them there.")
	for _, fields := range []string{`"type":"human"`, `"type":"system"`, `"type":"tool","tool_call_id":"call_1"`} {
		_, err := decode(x, `{"id":"m1",%s,"content":"hi","tool_calls":[{"id":"call_2","name":"send_alert","args":{}}]}`, fields)
		requireFieldError(x, "tool_calls", err, "DecodeStored did not refuse calls on this message.")
	}
}

func TestExercise3_RefusesBrokenJSON(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A file can be cut off or damaged. Half a message must not pass for a whole one.")
	for _, data := range []string{`{"id":"m1","type":"human","content":"Is it rai`, `{"id":"m1","type":"human","content":42}`, ``} {
		_, err := decode(x, "%s", data)
		x.Solved(err)
		require.Error(x, err, "DecodeStored accepted JSON that is not a message.")
	}
}
