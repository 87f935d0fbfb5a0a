package supervisor

import (
	"errors"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/errkind"
)

// Job is the argument of a tool that is an agent.
type Job struct {
	Request string `json:"request" jsonschema:"What to do, in full. The agent sees nothing else of this conversation."`
}

// The failures of a job that the supervisor's model is told about.
var (
	ErrNoRequest = errors.New("the request is empty: say what the agent should do")
	ErrNoAnswer  = errors.New("the agent finished without an answer")
)

// ErrSharedTask means that a call of an agent is not alone in its task. After a
// pause in that agent, the calls before it would run again.
var ErrSharedTask = errkind.New(errkind.SharedTask, "an agent as a tool needs a task for each call: use percall.Split on the supervisor")

// Answer returns what an agent's run came to: its structured response if it has
// one, and otherwise the text of its last message, which must be the model's.
func Answer(state chat.State) (string, error) {
	if response := string(state.StructuredResponse); response != "" && response != "null" {
		return response, nil
	}
	if n := len(state.Messages); n > 0 {
		if last := state.Messages[n-1]; last.Type() == message.TypeAI && strings.TrimSpace(last.Text()) != "" {
			return last.Text(), nil
		}
	}
	return "", ErrNoAnswer
}
