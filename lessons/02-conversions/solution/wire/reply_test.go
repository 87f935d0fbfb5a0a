package wire_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

// connect returns a client, and the mock that will give it these replies.
func connect(t testing.TB, script ...mock.Reply) (*wire.Client, *mock.Model) {
	model := mocktest.New(t, mock.Options{Script: script, AllowLeftovers: true})
	return wire.New(wire.Config{BaseURL: mock.BaseURL, APIKey: "unused", Model: "forecaster", HTTP: model.HTTPClient()}), model
}

func asking(history ...message.BaseMessage) llm.Request { return llm.Request{Messages: history} }

func TestExercise4_ReturnsTheModelsReply(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Later lessons act on the calls, the finish reason and the usage. The id stays empty: the response's own may repeat, and would then overwrite an earlier message.")
	text, prompt := "Expect "+x.Word()+".", 10+x.IntN(90)
	client, _ := connect(x, mock.Reply{
		Content: text, ToolCalls: []mock.Call{{ID: "call_1", Name: "locate", Arguments: "{}"}},
		FinishReason: "tool_calls", Usage: &mock.Usage{PromptTokens: prompt, CompletionTokens: 5, TotalTokens: prompt + 5},
	})
	x.Given("the model says %q, calls locate, and reports %d + 5 tokens", text, prompt)
	got, err := client.Reply(x.Context(), asking(message.Human("Rain?")))
	require.NoError(x, err, "Reply failed, though the server answered.")

	want := message.AI(text, message.NewToolCall("call_1", "locate", "{}"))
	want.FinishReason = "tool_calls"
	want.Usage = message.Usage{PromptTokens: prompt, CompletionTokens: 5, TotalTokens: prompt + 5}
	require.Equal(x, want, got, "Reply returned another message.")
}

func TestExercise4_SendsTheWholeRequest(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The model remembers nothing. What is not in this request does not exist for it, and NewRequest puts everything in.")
	call := message.NewToolCall("call_1", "locate", "{}")
	request := asking(message.System("Answer in puns."), message.Human("Rain in "+x.City()+"?"), message.AI("", call), call.Result(""))
	request.Tools, request.Temperature = []llm.ToolSpec{{Name: "locate"}}, new(0.0)
	x.Given("%s\n(with one tool on offer, and the temperature 0)", message.Transcript(request.Messages))

	client, model := connect(x, mock.Reply{Content: "No."})
	_, err := client.Reply(x.Context(), request)
	require.NoError(x, err, "Reply failed.")
	require.Equal(x, 1, len(model.Requests()), "Reply should make one request.")
	got := model.Requests()[0]
	require.Equal(x, len(request.Messages), len(got.Messages), "The server did not get every message.")
	require.Equal(x, 1, len(got.Tools), "The server was not told of the tool.")
	require.Contains(x, string(got.Raw), `"temperature":0`, "The server was not told the temperature.")
}

func TestExercise4_KeepsTheCauseOfAFailure(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Lesson 09 reads the status to decide whether to try again. With %w the error is still there to find; with %v only its text is.")
	x.Given("the server answers 429 Too Many Requests")
	client, _ := connect(x, mock.Reply{Status: http.StatusTooManyRequests, Error: "Slow down."})
	_, err := client.Reply(x.Context(), asking(message.Human("Rain?")))
	require.ErrorAs(x, err, new(*openai.APIError), "Reply did not return the client's error, wrapped.")
}

func TestExercise4_SendsNothingItCannotBuild(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("NewRequest's error names the message at fault. The server could only say that the request is empty.")
	x.Given("a history that holds nil")
	client, model := connect(x, mock.Reply{Content: "No."})
	_, err := client.Reply(x.Context(), asking(nil))
	x.Solved(err)
	require.Error(x, err, "Reply did not fail.")
	require.Equal(x, 0, len(model.Requests()), "Reply made a request although NewRequest had failed.")
}

func TestExercise4_SurvivesAResponseWithoutChoices(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A gateway can answer 200 although the model behind it failed. It must not crash your program.")
	const body = `{"id":"chatcmpl-1","choices":[]}`
	x.Given("the server answers 200 with %s", body)
	client, _ := connect(x, mock.Reply{Body: body})
	var err error
	require.NotPanics(x, func() { _, err = client.Reply(x.Context(), asking(message.Human("Rain?"))) }, "Reply panicked.")
	require.ErrorIs(x, err, llm.ErrEmpty, "Reply did not return llm.ErrEmpty.")
}

func TestExercise4_StopsWhenTheContextEnds(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reply can take minutes, and is paid for. When the user leaves, the call must end too.")
	x.Given("the model takes a minute to answer, and ctx ends after a second")
	x.Bubble(func(x *exercisetest.T) {
		ctx, cancel := context.WithTimeout(x.Context(), time.Second)
		defer cancel()
		client, _ := connect(x, mock.Reply{Content: "Too late.", DelayMS: 60_000})
		_, err := client.Reply(ctx, asking(message.Human("Rain?")))
		require.ErrorIs(x, err, context.DeadlineExceeded, "Reply did not stop with ctx.")
	})
}

func TestExercise4_RefusesABlankReply(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Once in a history, a reply that says nothing is sent with every later request, and some servers refuse it.")
	x.Given("the model replies with two line breaks, and no calls")
	client, _ := connect(x, mock.Reply{Content: "\n\n"})
	_, err := client.Reply(x.Context(), asking(message.Human("Rain?")))
	require.ErrorIs(x, err, llm.ErrEmpty, "Reply did not return llm.ErrEmpty for a reply that is Blank.")
}
