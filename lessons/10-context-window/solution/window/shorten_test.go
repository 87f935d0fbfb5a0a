package window_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
	"example.com/agent-workbook/shared/exercisetest"
)

func TestExercise3_KeepsBothEnds(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A result often has its heading at the start and its verdict at the end. The gap tells the model that there was more.")
	first, last := x.Word()[:3], x.Word()[:3]
	long, gap := first+strings.Repeat("-", 40)+last, len(window.Gap)
	for _, c := range []struct {
		size int
		want string
	}{
		{gap + 6, first + window.Gap + last},
		{gap + 7, first + window.Gap + last},
		{gap + 8, first + "-" + window.Gap + "-" + last},
		{gap, window.Gap},
		{len(long), long},
		{len(long) + 1, long},
	} {
		x.Given("text  %s (%d bytes)\nsize  %d, of which Gap takes %d", long, len(long), c.size, gap)
		require.Equal(x, strconv.Quote(c.want), strconv.Quote(window.Shorten(long, c.size)), "Shorten returned the wrong text.")
	}
	x.Given("text  %s (%d bytes)\nsize  %d", long, len(long), len(long)-1)
	require.Less(x, len(window.Shorten(long, len(long)-1)), len(long), "The result has more than size bytes.")
}

func TestExercise3_NeverSplitsACharacter(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A string is indexed by bytes, and each of these characters has three. Half of one is not text.")
	long := strings.Repeat("雨", 20) + strings.Repeat("雪", 20)
	for half, whole := range []int{0, 0, 0, 1, 1, 1, 2, 2} {
		size := len(window.Gap) + 2*half
		x.Given("text  %s\nsize  %d, which leaves %d bytes for each end", long, size, half)
		want := strings.Repeat("雨", whole) + window.Gap + strings.Repeat("雪", whole)
		require.Equal(x, strconv.Quote(want), strconv.Quote(window.Shorten(long, size)), "Shorten returned the wrong text.")
	}
}

func TestExercise3_ShortensOnlyOversizedResults(t *testing.T) {
	x := exercisetest.Begin(t)
	limit := window.MinResult + x.IntN(20)
	call := message.NewToolCall("call_1", "read_log", "{}")
	big := call.Failure(text(x.Word(), 3*limit))
	big.ID = "t3"
	inParts := message.ToolMessage{Content: message.Content{Parts: []message.Part{{Type: message.PartText, Text: text("exact, in parts", limit)}}}}
	all := messages{
		message.System(text("prompt", 2*limit)), message.Human(text("question", 2*limit)), message.AI(text("reply", 2*limit), call),
		inParts, call.Result(text("one over", limit+1)), big,
	}
	before := slices.Clone(all)
	x.Given("limit  %d tokens\nthree long messages that are no tool messages, then results of %d, %d and %d tokens", limit, limit, limit+1, window.Tokens(big))
	x.Why("Only the request shrinks. The slice that you are given may be the thread's own.")
	got := window.ShortenResults(all, limit)
	require.Equal(x, before, all, "ShortenResults changed the slice that it was given.")
	x.Why("The user's words are never cut, and nor is a result that fits.")
	require.Len(x, got, len(all), "ShortenResults must keep every message.")
	require.Equal(x, all[:4], got[:4], "A message that is no oversized result was changed.")
	x.Why("A message costs TokensPerItem before it has any text, and a shortened result must still say which call it answers.")
	for i := 4; i < len(all); i++ {
		require.Equal(x, limit, window.Tokens(got[i]), "A shortened result should cost just the limit, its TokensPerItem included.")
		want := all[i].(message.ToolMessage)
		want.Content = message.Text(window.Shorten(want.Text(), (limit-window.TokensPerItem)*window.BytesPerToken))
		require.Equal(x, want, got[i], "The shortened result is wrong.")
	}
}

func TestExercise3_DropsAnOversizedResultsImages(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Content that has Parts does not use its Text, so replace the whole Content.")
	word := x.Word()
	result := message.ToolMessage{ToolCallID: "call_1", Content: message.Content{Parts: []message.Part{
		{Type: message.PartText, Text: word}, {Type: message.PartImage, URL: "https://example.com/radar.png"},
	}}}
	x.Given("%s\nlimit  %d tokens", message.Transcript(messages{result}), window.MinResult)
	got := window.ShortenResults(messages{result}, window.MinResult)
	require.Equal(x, "tool   call_1 "+word, message.Transcript(got), "The result should be its text alone.")
}
