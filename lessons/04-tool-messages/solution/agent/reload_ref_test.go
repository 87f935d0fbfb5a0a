package agent_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
)

func TestArgumentsAreTheSameAfterAReload(t *testing.T) {
	const want = `{"code":"a < b && c","text":"\\u003c"}`
	argsIn := func(saved []byte) string {
		var update chat.Update
		require.NoError(t, json.Unmarshal(saved, &update))
		return string(update.Messages[0].(message.AIMessage).ToolCalls[0].Args)
	}
	for _, written := range []string{want, `{ "code": "a \u003c b \u0026& c", "text": "\\u003c" }`} {
		call := message.NewToolCall("call_1", "run", written)
		saved, err := json.Marshal(chat.Add(message.AI("", call)))
		require.NoError(t, err)
		assert.Equal(t, want, string(call.Args))
		assert.Equal(t, want, argsIn(saved))
	}
	const release1 = `{"messages":[{"id":"m1","type":"ai","content":"","tool_calls":[{"id":"c","name":"run","args":{"code":"a \u003c b \u0026\u0026 c","text":"\\u003c"}}]}]}`
	assert.Equal(t, want, argsIn([]byte(release1)))
}
