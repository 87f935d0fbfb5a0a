package timetravel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
)

func TestLastNode(t *testing.T) {
	for want, steps := range map[string][][]string{
		"a":         {{graph.Start}, {"a"}, {}, {}},
		"worker":    {{"a"}, {"worker", "worker"}},
		graph.Start: {{"a"}, {"b", graph.Start}},
		"":          {{"a", "b"}, {}},
	} {
		line := make([]checkpoint.Checkpoint[string, string], len(steps))
		for i, nodes := range steps {
			for _, node := range nodes {
				line[i].Writes = append(line[i].Writes, write{Node: node})
			}
		}
		got, err := timetravel.LastNode(line)
		require.Equal(t, want, got)
		require.Equal(t, want == "", err != nil)
	}
}

// longThread returns a conversation with one message in each checkpoint.
func longThread(t testing.TB, length int) conversation.Thread {
	g, err := chat.NewChatbot(nil)
	require.NoError(t, err)
	thread := conversation.In(g, new(store.Memory), "long")
	log, err := thread.Open(t.Context())
	require.NoError(t, err)
	for i := range length {
		next, err := g.Inject(log.Head(), "model", chat.Add(message.AI(fmt.Sprint(i, strings.Repeat(" rain", 40)))))
		require.NoError(t, err)
		_, err = log.Save(t.Context(), next)
		require.NoError(t, err)
	}
	return thread
}

// The states of a conversation share one array, which a fork must not write to.
func TestForksOfAConversationStayApart(t *testing.T) {
	const length = 9
	thread := longThread(t, length)
	for id := int64(1); id <= length; id++ {
		_, err := timetravel.Edit(t.Context(), thread, id, "", chat.Add(message.Human(fmt.Sprint("fork ", id))))
		require.NoError(t, err)
	}
	history, err := timetravel.History(t.Context(), thread)
	require.NoError(t, err)
	require.Len(t, history, 2*length)
	for _, entry := range history {
		at, err := timetravel.At(t.Context(), thread, entry.Checkpoint)
		require.NoError(t, err)
		require.Equal(t, message.TranscriptWithIDs(at.State.Messages), message.TranscriptWithIDs(entry.State.Messages))
	}
}

func BenchmarkHistory(b *testing.B) {
	for _, length := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			thread := longThread(b, length)
			b.ReportAllocs()
			for b.Loop() {
				history, err := timetravel.History(b.Context(), thread)
				require.NoError(b, err)
				require.Equal(b, length, len(history[length-1].State.Messages))
			}
		})
	}
}
