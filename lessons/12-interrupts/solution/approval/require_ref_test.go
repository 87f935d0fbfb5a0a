package approval_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
)

func TestTwoWrappedToolsInsideOneEachNeedTheirOwnApproval(t *testing.T) {
	ran := map[string]bool{}
	wrapped := func(name string) tool.Tool {
		return approval.Require(tool.Tool{Spec: llm.ToolSpec{Name: name}, Run: func(context.Context, json.RawMessage) (string, error) {
			ran[name] = true
			return "Done.", nil
		}})
	}
	both := tool.Tool{Spec: llm.ToolSpec{Name: "both"}, Run: func(ctx context.Context, args json.RawMessage) (string, error) {
		if _, err := wrapped("warn").Run(ctx, args); err != nil {
			return "", err
		}
		return wrapped("evacuate").Run(ctx, args)
	}}
	b, err := agent.New(agent.Config{Tools: []tool.Tool{both}, Model: func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		if len(request.Messages) > 1 {
			return message.AI("Done."), nil
		}
		return message.AI("", message.NewToolCall("call_1", "both", "{}")), nil
	}})
	require.NoError(t, err)
	percall.Split(b, 1)
	g, err := b.Compile()
	require.NoError(t, err)
	thread := conversation.In(g, new(store.Memory), "main")

	run := thread.Start(chat.Add(message.Human("Go.")))
	for _, step := range []struct{ id, tool, decision string }{
		{"2.0/approve", "warn", `{"approve":true}`},
		{"2.0/approve#2", "evacuate", `{"approve":false}`},
	} {
		_, err := run.Final(t.Context())
		require.True(t, interrupt.Paused(err), "want a pause for %s, got %v", step.tool, err)
		waiting, err := interrupt.Pending(t.Context(), thread)
		require.NoError(t, err)
		require.Len(t, waiting, 1)
		assert.Contains(t, string(waiting[0].Value), step.tool)
		run = interrupt.Resume(thread, interrupt.Answers{step.id: []byte(step.decision)})
	}
	_, err = run.Final(t.Context())
	require.NoError(t, err)
	assert.Equal(t, map[string]bool{"warn": true}, ran)
}

func TestNobodyIsAskedAboutACallThatCannotRun(t *testing.T) {
	for _, args := range []string{`{}`, `{"city":7}`, `{"city":"Oslo","town":"Lima"}`, `{"city":`, `[]`} {
		thread := threadCalling([]tool.Tool{approval.Require(warn)},
			message.NewToolCall("call_1", "warn", args), message.NewToolCall("call_2", "warn", `{"city":"Lima"}`))
		_, err := thread.Start(chat.Add(message.Human("Go."))).Final(t.Context())
		require.True(t, interrupt.Paused(err), err)
		waiting, err := interrupt.Pending(t.Context(), thread)
		require.NoError(t, err)
		require.Len(t, waiting, 1, args)

		state, err := interrupt.Resume(thread, interrupt.Answers{"2.1/approve": []byte(`{"approve":true}`)}).Final(t.Context())
		require.NoError(t, err)
		assert.Contains(t, state.Messages[2].Text(), tool.ErrBadArguments.Error(), args)
		assert.Equal(t, "Warned Lima.", state.Messages[3].Text())
	}
}
