package main_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

func TestTheToolSendsOnlyAWholeAlert(t *testing.T) {
	var sent []alert.Alert
	down := errors.New("network down")
	run := alert.Tool(func(_ context.Context, a alert.Alert) error { sent = append(sent, a); return down }).Run
	for _, args := range []string{`{"city":"Oslo"}`, `{"city":" ","message":"Hail"}`, `{"city":"Oslo","message":""}`} {
		_, err := run(t.Context(), []byte(args))
		require.Error(t, err, args)
	}
	_, err := run(t.Context(), []byte(`{"city":"Oslo","message":"Hail"}`))
	require.ErrorIs(t, err, down)
	assert.Equal(t, []alert.Alert{{City: "Oslo", Message: "Hail"}}, sent)
}

func forecasterThatMustNotSend(t *testing.T) conversation.Thread {
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mocktest.New(t, mock.Options{}).HTTPClient()})
	b, err := alert.Forecaster(client.Reply, func(_ context.Context, a alert.Alert) error {
		t.Errorf("sent %v, which nobody approved", a)
		return nil
	})
	require.NoError(t, err)
	g, err := b.Compile()
	require.NoError(t, err)
	return conversation.In(g, new(store.Memory), "main")
}

var request = chat.Add(message.Human("Send a storm alert for Oslo"))

func TestNewInputNeverRunsTheUnapprovedCall(t *testing.T) {
	thread := forecasterThatMustNotSend(t)
	_, err := thread.Start(request).Final(t.Context())
	require.True(t, interrupt.Paused(err), err)
	old, err := interrupt.Pending(t.Context(), thread)
	require.NoError(t, err)

	state, err := thread.Start(chat.Add(message.Human("Weather in Lima?"))).Final(t.Context())
	require.NoError(t, err)
	assert.Regexp(t, `(?s)call_1 \(failed\).*sunny in Lima`, message.Transcript(state.Messages))

	_, err = interrupt.Resume(thread, interrupt.Answers{old[0].ID: []byte(`{"approve":true}`)}).Final(t.Context())
	assert.ErrorIs(t, err, interrupt.ErrUnknownQuestion)
}

func TestWithNoThreadTheCallFailsAndDoesNotRun(t *testing.T) {
	_, err := forecasterThatMustNotSend(t).Graph.Start(request).Final(t.Context())
	assert.ErrorIs(t, err, interrupt.ErrNoThread)
}
