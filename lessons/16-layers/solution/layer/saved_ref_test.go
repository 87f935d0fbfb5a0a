package layer_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/lessons/16-layers/solution/internal/layertest"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
)

const paths layer.Saved[string] = "paths"

// notePaths has each tool of a save its path, and answer with the paths saved before.
func notePaths(a *layertest.Agent) {
	a.Work = func(ctx context.Context, _, path string) (string, error) {
		call, _ := layer.CallFrom(ctx)
		before, err := paths.All(call.State)
		return fmt.Sprint(before), errors.Join(err, paths.Add(ctx, path))
	}
}

func pathsIn(t *testing.T, state chat.State) string {
	all, err := paths.All(state)
	require.NoError(t, err)
	return strings.Join(all, " ")
}

func TestLaterCallsSeeEveryEntryOfEarlierOnes(t *testing.T) {
	a := layertest.New(t)
	notePaths(a)
	state, err := a.Turn(calls("read a", "read b", "edit c", "edit d"))
	require.NoError(t, err)
	assert.Equal(t, "[] [] [a b] [a b c]", strings.Join([]string{state.Messages[2].Text(), state.Messages[3].Text(), state.Messages[4].Text(), state.Messages[5].Text()}, " "))
	newest, err := paths.Last(state)
	require.NoError(t, err)
	assert.Equal(t, "d", newest)
}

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

func TestAPausedTaskSavesItsEntryOnce(t *testing.T) {
	a := layertest.New(t, aroundCall("paths", func(ctx context.Context, call layer.Call, next layer.Handler) (layer.Result, error) {
		assert.NoError(t, paths.Add(ctx, call.ID))
		return next(ctx, call)
	}), layer.Approve(layer.UnlessReadOnly))
	_, err := a.Turn(calls("edit a"))
	require.True(t, interrupt.Paused(err))
	state, err := a.Answer(yes)
	require.NoError(t, err)
	assert.Equal(t, "call_1", pathsIn(t, state))
}

func TestAddRefusesAContextThatIsNotALayers(t *testing.T) {
	assert.ErrorContains(t, paths.Add(t.Context(), "a"), "no step to save in")

	inner := layertest.New(t)
	notePaths(inner)
	inner.Script(calls("edit a"))
	plain, err := agent.Compile(inner.Config)
	require.NoError(t, err)
	state, err := layertest.New(t, layer.SubAgent("helper", "", plain)).Turn(calls(`ask_helper {"request":"Edit."}`))
	require.NoError(t, err)
	assert.Empty(t, pathsIn(t, state))
	assert.Contains(t, message.Transcript(inner.Requests()[1].Messages), "no step to save in")
}

func TestUnreadableEntriesAreNamed(t *testing.T) {
	for data, want := range map[string]string{`{"v":2,"value":{}}`: "newer program", `{"v":1,"value":7}`: `entry of "paths"`} {
		_, err := paths.Last(chat.State{Layers: map[string][]json.RawMessage{"paths": {[]byte(data)}}})
		assert.ErrorContains(t, err, want)
	}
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
