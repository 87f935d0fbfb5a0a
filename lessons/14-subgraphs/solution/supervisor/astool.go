package supervisor

import (
	"context"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/subgraph"
)

// AsTool returns a tool that hands a Job to agent. The tool has this description,
// and is called "ask_" and then name.
//
// A call runs agent with subgraph.Call, under name, on a conversation of one
// human message: the job's Request. Its result is the Answer in the agent's last
// state. If the agent fails or pauses, the call's error wraps the agent's.
//
// The agent does not run in two cases. If percall.Call finds no call, the error
// is graph.Halt(ErrSharedTask). If the request is only white space, it is
// ErrNoRequest, which the model can fix.
func AsTool(name, description string, agent *chat.Graph) (tool.Tool, error) {
	return tool.New("ask_"+name, description, func(ctx context.Context, job Job) (string, error) {
		if _, alone := percall.Call(ctx); !alone {
			return "", graph.Halt(ErrSharedTask)
		}
		if strings.TrimSpace(job.Request) == "" {
			return "", ErrNoRequest
		}
		result, err := subgraph.Call(ctx, name, agent, chat.Add(message.Human(job.Request)))
		if err != nil {
			return "", err
		}
		return Answer(result.State)
	})
}
