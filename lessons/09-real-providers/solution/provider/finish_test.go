package provider_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/exercisetest"
)

func requireSplit(x *exercisetest.T, content, reasoning, text string) {
	x.Given("content  %q", content)
	gotReasoning, gotText := provider.SplitThinking(content)
	const form = "reasoning %q, text %q"
	if gotReasoning != reasoning || gotText != text {
		x.Mismatch(fmt.Sprintf(form, reasoning, text), fmt.Sprintf(form, gotReasoning, gotText), "SplitThinking did not split this content as it should.")
	}
}

func TestExercise4_TakesAThinkBlockOffTheFront(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Left in the text, the model's working is shown to the user as its answer, and is paid for again in every later request.")
	thought, text := x.Word(), "Sunny in "+x.City()+". "
	requireSplit(x, "<think>"+thought+"</think>"+text, thought, text)
	requireSplit(x, " \n<think>\n"+thought+" </think>\r\n\t "+text, "\n"+thought+" ", text)
	requireSplit(x, "<think>"+thought+"</think>Write </think> to stop.", thought, "Write </think> to stop.")
	requireSplit(x, "<think></think>\n", "", "")
	requireSplit(x, "<think>"+thought+" ", thought+" ", "")
}

func TestExercise4_LeavesOtherTextAlone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A user may ask what the tag means, and the answer will hold one. Only a block that opens the content is reasoning.")
	for _, content := range []string{"Write <think>" + x.Word() + "</think> first.", "  indented\n", "done</think>now", "<thinker>", "<thi", ""} {
		requireSplit(x, content, "", content)
	}
}

func finish(x *exercisetest.T, d provider.Draft) (message.AIMessage, error) {
	x.Given("content        %q\nreasoning      %q\ncalls          %d\nfinish reason  %q\ndone           %t", d.Content, d.Reasoning, len(d.Calls), d.FinishReason, d.Done)
	reply, err := provider.Finish(d)
	x.Solved(err)
	return reply, err
}

func requireRefused(x *exercisetest.T, d provider.Draft, kind provider.Kind, final bool) {
	reply, err := finish(x, d)
	failure, ok := errors.AsType[*provider.Error](err)
	if !ok {
		x.Mismatch("an *Error of the kind "+string(kind), fmt.Sprintf("the error %v", err), "Finish did not refuse this reply with an *Error.")
	}
	require.Equal(x, string(kind), string(failure.Kind), "The error has the wrong kind.")
	if kind == provider.Truncated {
		require.Equal(x, final, failure.Final, "Final is wrong. A lost connection may be retried, but the token limit would be met again.")
	}
	require.NotEmpty(x, failure.Message, "The error has no Message, so nobody learns what went wrong.")
	require.Equal(x, message.AIMessage{}, reply, "Finish returned part of a reply beside its error.")
}

var halfACall = []message.ToolCall{message.NewToolCall("a", "weather", `{"city":"Par`)}

func TestExercise4_ReturnsAWholeReply(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A finish reason or [DONE] each shows that the reply is whole. Calls count even under \"stop\", and broken arguments are for the tool step.")
	text, usage := "Checking "+x.City()+".", message.Usage{PromptTokens: 20, CompletionTokens: 1, TotalTokens: 21}
	for _, d := range []provider.Draft{{FinishReason: "stop", Done: true}, {FinishReason: "tool_calls"}, {Done: true}} {
		d.Content, d.Reasoning, d.Calls, d.Usage = "<think>two.\n</think>\n"+text, "\nOne, ", halfACall, usage
		got, err := finish(x, d)
		require.NoError(x, err, "Finish refused a whole reply.")
		want := message.AI(text, halfACall...)
		want.Reasoning, want.Usage, want.FinishReason = "One, two.", usage, d.FinishReason
		require.Equal(x, want.Reasoning, got.Reasoning, "The reasoning should be the draft's and then the block's, with nothing between, and trimmed.")
		require.Equal(x, want, got, "Finish returned another message.")
	}
}

func TestExercise4_RefusesAReplyThatNeverEnded(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A stream that breaks can look just like one that ends. Saved, half an answer stays in the thread for good.")
	for _, d := range []provider.Draft{{Content: "It is safe to sail, unless"}, {Calls: halfACall}, {}} {
		requireRefused(x, d, provider.Truncated, false)
	}
}

func TestExercise4_RefusesAReplyCutOffByTheTokenLimit(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The stream ended well, but the model had not finished. Even a call that parses may be the first of several that it meant to make.")
	whole := []message.ToolCall{message.NewToolCall("a", "locate", "")}
	for _, d := range []provider.Draft{{Content: "It is safe to sail, unless", Done: true}, {Calls: halfACall}, {Calls: whole, Done: true}, {Done: true}} {
		d.FinishReason = "length"
		requireRefused(x, d, provider.Truncated, true)
	}
}

func TestExercise4_RefusesOnlyAReplyWithNothingInIt(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("An empty message, once saved, gets the whole thread refused. Text, reasoning or a call is each enough to make a reply.")
	for _, d := range []provider.Draft{{Done: true}, {Content: "<think>\n</think>\n", Reasoning: " ", FinishReason: "stop"}} {
		requireRefused(x, d, provider.Empty, false)
	}
	for _, d := range []provider.Draft{{Content: x.Word()}, {Reasoning: x.Word()}, {Content: "<think>hm</think>"}, {Calls: halfACall}} {
		d.Done = true
		_, err := finish(x, d)
		require.NoError(x, err, "Finish refused a reply that holds something.")
	}
}
