package supervisor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/subgraph"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/supervisor"
)

func TestAnswer(t *testing.T) {
	reply := chat.Messages{message.Human("Rain?"), message.AI("No.")}
	for _, c := range []struct {
		state chat.State
		want  string
	}{
		{chat.State{Messages: reply}, "No."},
		{chat.State{Messages: reply, StructuredResponse: json.RawMessage(`null`)}, "No."},
		{chat.State{Messages: reply, StructuredResponse: json.RawMessage(`{"rain":false}`)}, `{"rain":false}`},
		{chat.State{Messages: reply[:1]}, ""},
		{chat.State{}, ""},
	} {
		got, err := supervisor.Answer(c.state)
		require.Equal(t, c.want, got)
		require.Equal(t, c.want == "", err != nil)
	}
}

func TestNewNamesAMemberThatCannotBeBuilt(t *testing.T) {
	_, err := supervisor.New(agent.Config{Model: echo}, supervisor.Member{Name: "idler"})
	require.ErrorContains(t, err, "agent idler")
}

func TestAnAgentThatAsksItselfMeetsTheLimit(t *testing.T) {
	for width, most := range map[int]int{1: subgraph.MaxDepth + 1, 2: 2 * 550} {
		t.Run(fmt.Sprint(width, " calls a reply"), func(t *testing.T) {
			var requests atomic.Int64
			model := func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
				requests.Add(1)
				return delegates("ask_self", slices.Repeat([]string{"Again."}, width)...)(ctx, request)
			}
			self := new(chat.Graph)
			ask, err := supervisor.AsTool("self", "Asks itself.", self)
			require.NoError(t, err)
			g, err := supervisor.New(agent.Config{Model: model, Tools: []tool.Tool{ask}})
			require.NoError(t, err)
			*self = *g

			start := g.Start
			if width == 1 { // saving hundreds of deep children would make the test slow
				start = conversation.In(g, new(store.Memory), "main").Start
			}
			_, err = start(chat.Add(message.Human("Go."))).Final(t.Context())
			require.ErrorIs(t, err, subgraph.ErrTooDeep)
			require.LessOrEqual(t, int(requests.Load()), most)
		})
	}
}
