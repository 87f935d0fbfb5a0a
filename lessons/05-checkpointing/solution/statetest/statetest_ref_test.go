package statetest_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/statetest"
)

func TestSoundValuesPass(t *testing.T) {
	call := message.NewToolCall("call_1", "search", `{"query": "a < b"}`)
	conversation, err := chat.Reduce(chat.State{}, chat.Add(message.Human("Hi."), message.AI("", call), call.Failure("offline")))
	require.NoError(t, err)
	type state struct {
		Chat  chat.State
		When  time.Time
		Tags  []string `json:",omitempty"`
		Raw   json.RawMessage
		Note  any
		Count map[string]*int
	}
	assert.NoError(t, statetest.Check(state{conversation, time.Now(), []string{}, json.RawMessage(`{ "a": "<" }`), "text", map[string]*int{"a": new(3)}}))
}

func TestEachKindOfChangeIsNamed(t *testing.T) {
	type inner struct{ Kept, lost int }
	type skipped struct {
		Secret string `json:"-"`
	}
	for want, err := range map[string]error{
		`value[0].lost was 2, and came back as 0`:                        statetest.Check([]*inner{{Kept: 1, lost: 2}}),
		`value["n"] was 1 (int), and came back as 1 (float64)`:           statetest.Check(map[string]any{"n": 1}),
		`value.Secret was "x", and came back as ""`:                      statetest.Check(skipped{"x"}),
		`(statetest_test.inner), and came back as map[string]interface `: statetest.Check[any](inner{}),
		`chan int cannot be saved`:                                       statetest.Check(make(chan int)),
		`can be saved, but not loaded`:                                   statetest.Check([]error{errors.New("x")}),
		`came back as json.RawMessage`:                                   statetest.Check(struct{ Raw json.RawMessage }{}),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestCheckRunLooksAtUpdatesAndStates(t *testing.T) {
	type counter struct{ steps int }
	run := func(add int, update any, fail error) error {
		b := graph.New(func(c counter, _ any) (counter, error) { return counter{c.steps + add}, nil })
		b.AddNode("a", func(context.Context, counter) (any, error) { return update, fail })
		b.AddEdge(graph.Start, "a")
		g, err := b.Compile()
		require.NoError(t, err)
		return statetest.CheckRun(t.Context(), g.Start("in"))
	}
	assert.NoError(t, run(0, "text", nil))
	assert.ErrorContains(t, run(0, 7, nil), "the update from a: int changes")
	assert.ErrorContains(t, run(1, "text", nil), "the state: statetest_test.counter changes")
	assert.ErrorIs(t, run(0, "text", context.Canceled), context.Canceled)
}
