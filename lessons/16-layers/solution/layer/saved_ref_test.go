package layer_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/lessons/16-layers/solution/internal/layertest"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
)

func TestEntriesFollowForks(t *testing.T) {
	a := layertest.New(t)
	notePaths(a)
	_, err := a.Turn(calls("edit trunk"))
	require.NoError(t, err)
	trunk, err := a.Thread().Status(t.Context())
	require.NoError(t, err)
	first, err := a.Turn(calls("edit first"))
	require.NoError(t, err)
	a.Script(calls("edit second"))
	second, err := timetravel.Fork(a.Thread(), trunk.Checkpoint, chat.Add(message.Human("Or this."))).Final(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "trunk first", pathsIn(t, first))
	assert.Equal(t, "trunk second", pathsIn(t, second))
}

func TestEntriesSurviveSnapshotsByAnAgentWithoutTheLayer(t *testing.T) {
	a := layertest.New(t)
	notePaths(a)
	_, err := a.Turn(calls("edit a", "edit b"))
	require.NoError(t, err)
	plain, err := agent.Compile(a.Config)
	require.NoError(t, err)
	for range 30 {
		input := chat.Add(chat.Remove{ID: chat.All}, message.Human(strings.Repeat("Forget it. ", 50)))
		_, err := conversation.In(plain, a.Store, "main").Start(input).Final(t.Context())
		require.NoError(t, err)
	}
	all, err := a.Thread().Checkpoints(t.Context())
	require.NoError(t, err)
	require.True(t, slices.ContainsFunc(all, func(c checkpoint.Checkpoint[chat.State, chat.Update]) bool { return c.Snapshot != nil }))
	state, err := a.Turn()
	require.NoError(t, err)
	assert.Equal(t, "a b", pathsIn(t, state))
}

// The sample holds the records of a thread in format 1, paused before its last
// call. Never write it again: users have threads like it.
func TestTheKeptSampleOpensAndGoesOn(t *testing.T) {
	sample, err := os.ReadFile("testdata/thread-v1.jsonl")
	require.NoError(t, err)
	a := layertest.New(t, layer.Approve(layer.UnlessReadOnly))
	notePaths(a)
	for line := range bytes.Lines(sample) {
		var r struct {
			Seq, Parent int64
			Kind        string
			Data        json.RawMessage
		}
		require.NoError(t, json.Unmarshal(line, &r))
		require.NoError(t, a.Store.Append(t.Context(), "main", store.Record{Seq: r.Seq, Parent: r.Parent, Kind: r.Kind, Data: r.Data}))
	}
	state, err := a.Answer(yes)
	require.NoError(t, err)
	assert.Equal(t, "a b c", pathsIn(t, state))
	assert.Equal(t, "edit c", a.Notes())
	data, err := layer.Data(state)
	require.NoError(t, err)
	assert.JSONEq(t, `{"lines":3}`, string(data[state.Messages[2].MessageID()]))
}
