package supervisor

import (
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/exercise"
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
	// TODO: make a tool (tool.New) from a function that takes a Job.
	// TODO: in it, refuse the two bad cases, run the agent and return its answer.
	// You will need the packages message, graph, percall and subgraph.
	return tool.Tool{}, exercise.Unsolved("14.4")
}
