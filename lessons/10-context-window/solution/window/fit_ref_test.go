package window_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/proptest"
)

func TestAnyRequestFitsOrSaysThatItCannot(t *testing.T) {
	model, _ := onMock(t, mock.Options{Forget: true, Respond: func(mock.Request) mock.Reply { return mock.Reply{Content: "OK."} }})
	proptest.Check(t, func(rt *rapid.T) {
		request := llm.Request{Messages: anyHistory(rt, 2000), Tools: []llm.ToolSpec{{Name: "fn"}}}
		before, smallest := slices.Clone(request.Messages), window.Smallest(request)
		budget := smallest + rapid.IntRange(-2, 1000).Draw(rt, "spare")
		reply, err := window.Limit(model, budget)(t.Context(), request)
		require.Equal(rt, before, request.Messages)
		if budget < smallest {
			require.ErrorIs(rt, err, window.ErrCannotFit)
			require.Equal(rt, "context_length", errkind.Of(err))
			return
		}
		require.NoError(rt, err)
		require.LessOrEqual(rt, reply.Usage.PromptTokens, budget)
	})
}

func TestAHugeResultPushesOutNeitherQuestionNorOldTurns(t *testing.T) {
	request := llm.Request{Messages: history("s h1 a1 h2 c1 t1")}
	request.Messages[5] = message.ToolCall{ID: "t1"}.Result(text("t1", 10_000))
	fitted, err := window.Fit(request, 200)
	require.NoError(t, err)
	assert.Equal(t, "s h1 a1 h2 c1 t1", ids(fitted.Messages))
	assert.Contains(t, fitted.Messages[5].Text(), window.Gap)

	fitted, err = window.Fit(request, 10_050)
	require.NoError(t, err)
	assert.Equal(t, request, fitted)
}

func TestKeepLast(t *testing.T) {
	one := func(message.BaseMessage) int { return 1 }
	human := []message.Type{message.TypeHuman}
	for want, keep := range map[string]window.Keep{
		"h2 a2 h3":         {Max: 3, Count: one},
		"s a2 h3":          {Max: 3, Count: one, System: true},
		"s":                {Max: 1, Count: one, System: true},
		"s h3":             {Max: 3, Count: one, System: true, StartOn: human},
		"s h1 a1 h2 a2 h3": {Max: 9, Count: one},
		"a2 h3":            {Max: 29},
		"":                 {Max: 9},
	} {
		assert.Equal(t, want, ids(window.KeepLast(history("s h1 a1 h2 a2 h3"), keep)))
	}
}

// BenchmarkFit keeps half of the messages, so that both parts grow with n.
func BenchmarkFit(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint("messages=", n), func(b *testing.B) {
			request := llm.Request{Messages: history("s " + strings.Repeat("h c t a ", n/4-1) + "h c t")}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := window.Fit(request, n*5); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/message")
		})
	}
}
