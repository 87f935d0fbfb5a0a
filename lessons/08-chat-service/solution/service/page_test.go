package service_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/shared/exercisetest"
)

type stored = message.SerializedMessage

func human(text string) stored { return stored{Type: message.TypeHuman, Content: message.Text(text)} }

func ai(text string, calls ...message.ToolCall) stored {
	return stored{Type: message.TypeAI, Content: message.Text(text), ToolCalls: calls, FinishReason: "stop"}
}

func answer(id, text string) message.ToolCall {
	return message.NewToolCall(id, structured.ToolName, fmt.Sprintf(`{"say":%q}`, text))
}

func lookUp(id string) message.ToolCall {
	return message.NewToolCall(id, "get_weather_for_location", `{"city":"Oslo"}`)
}

func result(id string) stored {
	return stored{Type: message.TypeTool, ToolCallID: id, Content: message.Text("OK.")}
}

func refusal(id string) stored {
	return stored{Type: message.TypeTool, ToolCallID: id, Content: message.Text("Error: answer again."), IsError: true}
}

func say(args json.RawMessage) string {
	var parsed struct{ Say string }
	if json.Unmarshal(args, &parsed) != nil || parsed.Say == "" {
		return "(not an answer)"
	}
	return parsed.Say
}

// requireShows names the messages m1, m2 and so on, and checks the page's lines.
func requireShows(x *exercisetest.T, thread []stored, want ...string) {
	for i := range thread {
		thread[i].ID = fmt.Sprint("m", i+1)
	}
	before := slices.Clone(thread)
	x.Given("the thread\n%s", message.StoredTranscriptWithIDs(thread))
	var got []string
	for _, m := range service.PageMessages(thread, say) {
		got = append(got, strings.Join(append([]string{m.ID, string(m.Role), m.Content}, m.Attachments...), " "))
	}
	require.Equal(x, strings.Join(want, "\n"), strings.Join(got, "\n"), "The page would show the wrong messages.")
	require.Equal(x, before, thread, "PageMessages changed the stored messages.")
}

func TestExercise3_ShowsAPlainConversation(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A page shows what was said to the user and by the user. Calls and their results are the agent's own business.")
	city := x.City()
	photo := stored{Type: message.TypeHuman, Content: message.Content{Parts: []message.Part{
		{Type: message.PartText, Text: "And here?"}, {Type: message.PartImage, URL: "https://example.com/sky.png"}}}}
	requireShows(x, []stored{human(city + "?"), ai("", lookUp("c1")), result("c1"), ai("Sunny."), photo, ai("Let me look.", lookUp("c2")), result("c2")},
		"m1 user "+city+"?", "m4 assistant Sunny.", "m5 user And here? https://example.com/sky.png", "m6 assistant Let me look.")
	requireShows(x, nil)
}

func TestExercise3_ShowsAStructuredAnswerAsText(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A structured answer is a call with no text, so a plain conversion drops it and a reload shows only questions. It keeps the AI message's id, so that the thread knows it when a client sends it back.")
	words := x.Words(2)
	requireShows(x, []stored{human("Oslo?"), ai("", answer("c1", words[0])), result("c1"), human("Sure?"), ai("Here it is.", answer("c2", words[1])), result("c2")},
		"m1 user Oslo?", "m2 assistant "+words[0], "m4 user Sure?", "m5 assistant "+words[1])
}

func TestExercise3_HidesAnAnswerThatWasNotAccepted(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The thread keeps each attempt, because the model must see its mistakes. The user must not.")
	word := x.Word()
	requireShows(x, []stored{human("Oslo?"), ai("", answer("c1", "bad")), refusal("c1"), ai("", answer("c2", word)), result("c2")},
		"m1 user Oslo?", "m4 assistant "+word)
	requireShows(x, []stored{human("Oslo?"), ai("", answer("c1", "unchecked"))}, "m1 user Oslo?")
	requireShows(x, []stored{human("Oslo?"), ai("Just prose."), ai("", answer("c1", word)), result("c1")}, "m1 user Oslo?", "m3 assistant "+word)
}

func TestExercise3_FindsTheAnswerAmongOtherCalls(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reply may hold several calls. A tool message belongs to its call by id, not by its place.")
	word := x.Word()
	requireShows(x, []stored{ai("", lookUp("c1"), answer("c2", word), lookUp("c3")), refusal("c1"), result("c2"), refusal("c3")}, "m1 assistant "+word)
	requireShows(x, []stored{ai("", lookUp("c1"), answer("c2", word)), result("c1"), refusal("c2")})
}

func TestExercise3_LooksOnlyAtTheResultsThatFollow(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A call's id is unique only within its reply. Some servers give every call the same one.")
	word := x.Word()
	requireShows(x, []stored{ai("", answer("c1", "bad")), refusal("c1"), ai("", answer("c1", word)), result("c1"), ai("", answer("c1", "worse")), refusal("c1")},
		"m3 assistant "+word)
	requireShows(x, []stored{ai("", answer("c1", "unchecked")), human("Hello?"), ai("", answer("c1", word)), result("c1")}, "m2 user Hello?", "m3 assistant "+word)
}
