package structured_test

import (
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

func TestExercise6_ForcesACall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The model must stay free to look things up first, and must have no way to finish but the answer's tool.")
	format, own := reportFormat(x), llm.ToolSpec{Name: "get_" + x.Word()}
	x.Given("a request with one tool, %s, and MaxTokens 99", own.Name)
	shared := []llm.ToolSpec{own, {Name: "spare"}}
	request := llm.Request{Messages: chat.Messages{message.Human(x.City() + "?")}, Tools: shared[:1], MaxTokens: 99}
	got := format.AskTool(request)
	exercisetest.Equal(x, 2, len(got.Tools), "The request should offer its own tool, and then the answer's.")
	exercisetest.Equal(x, structured.ToolName, got.Tools[1].Name, "The last tool is not the answer's.")
	exercisetest.Equal(x, string(format.Schema), string(got.Tools[1].Parameters), "The answer's tool does not have the format's schema.")
	x.True(got.Tools[1].Description != "", "The model is not told what the answer's tool is for.")
	exercisetest.Equal(x, "required", got.ToolChoice, "The request has the wrong ToolChoice.")
	got.Tools, got.ToolChoice = got.Tools[:1], ""
	exercisetest.Equal(x, request, got, "AskTool changed something else in the request.")

	x.Why("Every run shares the agent's list of tools. If the slice has spare room, append writes into it.")
	exercisetest.Equal(x, "spare", shared[1].Name, "AskTool wrote into the array under the request's Tools.")
}

func TestExercise6_RemindsAfterEachRefusedText(t *testing.T) {
	x := exercisetest.Begin(t)
	words := x.Words(2)
	ask, first, second, call := message.Human("Rain?"), message.AI(words[0]), message.AI(words[1]), lookUp("call_1", x.City())
	looks := message.AI("Let me look.", call)
	text := func(reply message.AIMessage) string { return "Not " + reply.Text() + "." }
	after := func(reply message.AIMessage) message.BaseMessage { return message.Human(text(reply)) }
	for _, c := range []struct {
		history, want chat.Messages
		why           string
	}{
		{chat.Messages{ask, first}, chat.Messages{ask, first, after(first)}, "The model is being asked again, so its last reply was refused."},
		{chat.Messages{ask, first, second}, chat.Messages{ask, first, after(first), second, after(second)}, "Reminders are not saved, so each request must put the old ones back. Many servers refuse two replies in a row."},
		{chat.Messages{ask, first, looks, call.Result("Wet.")}, chat.Messages{ask, first, after(first), looks, call.Result("Wet.")}, "A reply with calls is followed by its results, and by nothing else."},
		{chat.Messages{ask, looks}, chat.Messages{ask, looks}, "A reply with calls is followed by its results, and by nothing else."},
		{chat.Messages{ask, first, ask}, chat.Messages{ask, first, ask}, "The user spoke next, so that reply ended its turn."},
		{chat.Messages{first, message.System("Be brief.")}, chat.Messages{first, message.System("Be brief.")}, "Only another reply shows that the model was asked again."},
		{nil, nil, "A request can be empty."},
	} {
		before := message.Transcript(c.history)
		x.Given("%s", before)
		x.Why(c.why)
		roomy := append(make(chat.Messages, 0, 16), c.history...)
		got := structured.Remind(roomy, text)
		exercisetest.Equal(x, message.Transcript(c.want), message.Transcript(got), "The reminders are not where they belong.")
		reminders := 0
		for _, m := range got {
			if structured.IsReminder(m) {
				reminders++
			}
		}
		x.Why("Lesson 10 cuts a request between turns, and must not take a reminder for the start of one.")
		exercisetest.Equal(x, len(c.want)-len(c.history), reminders, "IsReminder does not know each reminder. Give it the id reminderID.")
		x.Why("The slice may be the state's own, and a reminder must never get into the thread.")
		x.True(before == message.Transcript(roomy) && roomy[:16][len(roomy)] == nil, "Remind wrote into the array under its messages.")
	}
}

func TestExercise6_BringsBackAModelThatWroteProse(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Some servers ignore tool_choice. Then the reminder is all that tells the model how to answer.")
	city := x.City()
	x.Given("the model first writes \"Sunny.\", and then calls %s", structured.ToolName)
	thread, server := start(x, structured.New[report], mock.Options{Script: []mock.Reply{{Content: "Sunny."}, answering(reportOn(city))}, AllowLeftovers: true})
	state, err := say(x, thread, city+"?")
	x.NoError(err, "The turn failed.")
	exercisetest.Equal(x, reportOn(city), string(state.StructuredResponse), "The turn has the wrong answer.")
	sent := server.Requests()[1].Messages
	x.Contains(sent[len(sent)-1].Content, structured.ToolName, "The second request does not end with a reminder that names the tool.")
}
