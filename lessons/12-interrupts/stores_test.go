package main

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

func TestAFailureBesideAPauseIsReportedOnEveryStore(t *testing.T) {
	for name, db := range map[string]string{"memory": "", "sqlite": filepath.Join(t.TempDir(), "threads.db")} {
		t.Run(name, func(t *testing.T) {
			var sent []string
			powerCut := graph.Halt(errors.New("power cut"))
			fault := powerCut
			client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mocktest.New(t, mock.Options{}).HTTPClient()})
			b, err := alert.Forecaster(client.Reply, func(_ context.Context, a alert.Alert) error {
				if fault == nil {
					sent = append(sent, a.City)
				}
				return fault
			})
			require.NoError(t, err)
			g, err := b.Compile()
			require.NoError(t, err)
			require.NoError(t, session.WithStore(t.Context(), db, func(s store.Store) error {
				thread := conversation.In(g, s, "main")
				_, err := thread.Start(chat.Add(message.Human(twoAlerts))).Final(t.Context())
				require.True(t, interrupt.Paused(err), err)

				_, err = interrupt.Resume(thread, interrupt.Answers{bergen: []byte(`{"approve":true}`)}).Final(t.Context())
				require.ErrorIs(t, err, powerCut)
				require.False(t, interrupt.Paused(err), "Oslo's pause hid the failure")

				fault = nil
				_, err = interrupt.Resume(thread, interrupt.Answers{oslo: []byte(`{"approve":false}`)}).Final(t.Context())
				return err
			}))
			assert.Equal(t, []string{"Bergen"}, sent, "an approval outlasts a failure")
		})
	}
}
