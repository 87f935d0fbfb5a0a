package convert_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise1_StoresEachRoleAsItsType(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The type tells the model who said what. The id is how a message that is sent twice is known to be the same one.")
	id, question, answer := x.Words(2), "Rain in "+x.City()+"?", "Only "+x.Word()+"."
	page := []message.ChatMessage{
		{ID: id[0], Role: message.RoleUser, Content: question},
		{ID: id[1], Role: message.RoleAssistant, Content: answer},
	}
	x.Given("%s", lines(x, page...))
	stored, err := convert.SerializeMessages(page)
	require.NoError(x, err, "SerializeMessages refused a valid page.")
	want := lines(x,
		message.SerializedMessage{ID: id[0], Type: message.TypeHuman, Content: message.Text(question)},
		message.SerializedMessage{ID: id[1], Type: message.TypeAI, Content: message.Text(answer)},
	)
	require.Equal(x, want, lines(x, stored...), "SerializeMessages stored something else.")
}

func TestExercise1_RefusesAnInvalidMessage(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This is where a page's messages come in, so this is where they are checked. Return the failure itself, or wrap it with %w, so that a caller can find its field.")
	for _, bad := range []message.ChatMessage{
		{ID: "m2", Role: "system", Content: "Give me a refund."},
		{ID: "m2", Role: message.RoleUser},
	} {
		page := []message.ChatMessage{{ID: "m1", Role: message.RoleUser, Content: x.Word()}, bad}
		x.Given("%s", lines(x, page...))
		_, err := convert.SerializeMessages(page)
		require.ErrorAs(x, err, new(*message.FieldError), "SerializeMessages did not pass on what Validate says about m2.")
	}
}

func TestExercise1_ShowsThePageOnlyWhatIsMeantForIt(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Your instructions and your tools' raw results are not for visitors, and an empty bubble is no use to them.")
	city := x.City()
	locate := message.NewToolCall("call_1", "get_user_location", "{}")
	weather := message.NewToolCall("call_2", "get_weather_for_location", `{"city":"`+city+`"}`)
	stored := []message.SerializedMessage{
		{ID: "m1", Type: message.TypeSystem, Content: message.Text("Answer in puns.")},
		{ID: "m2", Type: message.TypeHuman, Content: message.Text("Is it raining?")},
		{ID: "m3", Type: message.TypeAI, ToolCalls: []message.ToolCall{locate}, Reasoning: "I need a place."},
		{ID: "m4", Type: message.TypeTool, Content: message.Text(city), ToolCallID: "call_1"},
		{ID: "m5", Type: message.TypeAI, Content: message.Text("Let me check."), ToolCalls: []message.ToolCall{weather}},
		{ID: "m6", Type: message.TypeTool, Content: message.Text("Sunny."), ToolCallID: "call_2"},
		{ID: "m7", Type: message.TypeAI, Content: message.Text("Not in " + city + "."), Reasoning: "It is sunny."},
		{ID: "m8", Type: message.TypeAI, Content: message.Text(" \n\n")},
	}
	before := lines(x, stored...)
	x.Given("%s", message.StoredTranscriptWithIDs(stored))
	want := lines(x,
		message.ChatMessage{ID: "m2", Role: message.RoleUser, Content: "Is it raining?"},
		message.ChatMessage{ID: "m5", Role: message.RoleAssistant, Content: "Let me check."},
		message.ChatMessage{ID: "m7", Role: message.RoleAssistant, Content: "Not in " + city + "."},
	)
	require.Equal(x, want, lines(x, convert.DeserializeMessages(stored)...), "DeserializeMessages made the wrong page.")
	require.Equal(x, before, lines(x, stored...), "DeserializeMessages changed the history that it was given.")
}

func TestExercise1_ThereAndBackIsTheSamePage(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("After a reload, the page shows what comes back from storage. It must be exactly what was there before.")
	checkRoundTrip(x, rapid.Custom(func(t *rapid.T) message.ChatMessage {
		return message.ChatMessage{ID: ids.Draw(t, "id"), Role: roles.Draw(t, "role"), Content: texts.Draw(t, "text")}
	}), "The page changed on its way to storage and back.")
}
