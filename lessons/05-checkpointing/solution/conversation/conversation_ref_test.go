package conversation_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

func oldestFirst(t *testing.T, s store.Store) []store.Record {
	t.Helper()
	records, err := s.Read(t.Context(), "t", store.Newest, 100_000)
	require.NoError(t, err)
	slices.Reverse(records)
	return records
}

// An append is whole or absent, so all that a kill can leave is a start of the log.
func TestKillAtAnyRecord(t *testing.T) {
	ctx := forecaster.WithUser(t.Context(), "1")
	g, _ := newForecaster(t)
	whole := new(store.Memory)
	final, err := conversation.In(g, whole, "t").Start(say("what is the weather outside?")).Final(ctx)
	require.NoError(t, err)
	records := oldestFirst(t, whole)
	require.Len(t, records, 6)

	for kept := 1; kept <= len(records); kept++ {
		afterKill := func(t *testing.T, g *chat.Graph) conversation.Thread {
			left := new(store.Memory)
			for _, record := range records[:kept] {
				require.NoError(t, left.Append(ctx, "t", record))
			}
			return conversation.In(g, left, "t")
		}
		t.Run(fmt.Sprint("resume after ", kept), func(t *testing.T) {
			g, model := newForecaster(t)
			thread := afterKill(t, g)
			state, err := thread.Resume().Final(ctx)
			require.NoError(t, err)
			assert.Equal(t, final.Messages[:kept], state.Messages[:kept], "saved messages keep their ids")
			assert.Equal(t, message.Transcript(final.Messages), message.Transcript(state.Messages))
			assert.Len(t, model.Requests(), 3-kept/2)
			assert.Len(t, oldestFirst(t, thread.Store), 6)
		})
		t.Run(fmt.Sprint("new turn after ", kept), func(t *testing.T) {
			g, _ := newForecaster(t)
			state, err := afterKill(t, g).Start(say("My name is Ada")).Final(ctx)
			require.NoError(t, err)
			assert.Equal(t, final.Messages[:kept], state.Messages[:kept])
			assert.Equal(t, kept == 2 || kept == 4, strings.Contains(message.Transcript(state.Messages), "(failed)"))
		})
	}
}

func TestCancelWhileAToolRuns(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	slow := tool.Tool{Spec: llm.ToolSpec{Name: "slow"}, Run: func(ctx context.Context, _ json.RawMessage) (string, error) {
		cancel()
		return "", ctx.Err()
	}}
	g, err := agent.Compile(agent.Config{Tools: []tool.Tool{slow}, Model: func(context.Context, llm.Request) (message.AIMessage, error) {
		return message.AI("", message.NewToolCall("call_1", "slow", "")), nil
	}})
	require.NoError(t, err)
	threads := new(store.Memory)
	_, err = conversation.In(g, threads, "t").Start(say("Go")).Final(ctx)
	require.ErrorIs(t, err, context.Canceled)

	g, _ = newForecaster(t)
	state, err := conversation.In(g, threads, "t").Start(say("My name is Ada")).Final(t.Context())
	require.NoError(t, err)
	assert.Contains(t, message.Transcript(state.Messages), "call_1 (failed)")
}

func chatbot(t *testing.T, reply func()) *chat.Graph {
	t.Helper()
	g, err := chat.NewChatbot(func(context.Context, llm.Request) (message.AIMessage, error) {
		reply()
		return message.AI(strings.Repeat("Sunny. ", 20)), nil
	})
	require.NoError(t, err)
	return g
}

// together holds each reader until all have read, so all load the same head.
type together struct {
	store.Store
	loaded *sync.WaitGroup
}

func (s together) Read(ctx context.Context, thread string, before int64, limit int) ([]store.Record, error) {
	defer s.loaded.Wait()
	defer s.loaded.Done()
	return s.Store.Read(ctx, thread, before, limit)
}

func TestOneOfManyWritersWins(t *testing.T) {
	const writers = 8
	g, threads := chatbot(t, func() {}), new(store.Memory)
	var loaded, running sync.WaitGroup
	loaded.Add(writers)
	failures := make([]error, writers)
	for i := range writers {
		running.Go(func() {
			_, failures[i] = conversation.In(g, together{threads, &loaded}, "t").Start(say(fmt.Sprint(i))).Final(t.Context())
		})
	}
	running.Wait()
	winner := slices.Index(failures, nil)
	require.NotEqual(t, -1, winner)
	for _, err := range slices.Delete(failures, winner, winner+1) {
		require.ErrorIs(t, err, store.ErrConflict)
	}
	status, err := conversation.In(g, threads, "t").Status(t.Context())
	require.NoError(t, err)
	require.Len(t, status.State.Messages, 2)
	assert.Equal(t, fmt.Sprint(winner), status.State.Messages[0].Text())
}

func TestSavedMessagesShareNothingWithLiveOnes(t *testing.T) {
	thread := conversation.In(chatbot(t, func() {}), new(store.Memory), "t")
	call := weatherCalls("Oslo")[0]
	live, err := thread.Start(chat.Add(message.Human("a\x00b"), message.AI("", call), call.Result(""))).Final(t.Context())
	require.NoError(t, err)
	want := message.TranscriptWithIDs(live.Messages)
	for range 2 {
		copy(live.Messages[1].(message.AIMessage).ToolCalls[0].Args, "XXXX")
		live.Messages[0] = message.Human("changed")
		status, err := thread.Status(t.Context())
		require.NoError(t, err)
		require.Equal(t, want, message.TranscriptWithIDs(status.State.Messages))
		live = status.State
	}
}

func TestAGrowingConversationEarnsNoSnapshot(t *testing.T) {
	thread := conversation.In(chatbot(t, func() {}), new(store.Memory), "t")
	log, err := thread.Open(t.Context())
	require.NoError(t, err)
	for range 500 {
		first, err := thread.AddInput(log.Head(), say("What is the weather like today?"))
		require.NoError(t, err)
		for _, err := range log.Run(t.Context(), first) {
			require.NoError(t, err)
		}
	}
	records := oldestFirst(t, thread.Store)
	require.Len(t, records, 1000)
	for i, record := range records {
		require.Equal(t, "step", record.Kind)
		require.Len(t, record.Data, len(records[i%2].Data), "a late record is as small as an early one")
	}
}
