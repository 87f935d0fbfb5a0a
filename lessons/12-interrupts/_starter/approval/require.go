package approval

import (
	"context"
	"encoding/json"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/exercise"
)

// Require returns t with one change: before the tool runs, a person is asked. The
// question is a Request, and the answer is a Decision.
//
//   - Approved, the tool runs with the model's arguments.
//   - Approved with Args, it runs with those in place of the model's. Its result
//     or error also gives them, since the history still shows the model's.
//   - Rejected, it does not run. The error is an ordinary one that says
//     "rejected" and holds the Reason, so the model can tell the user.
//
// Errors of interrupt.Ask and of the tool are passed on, so that errors.Is finds
// them. If percall.Call returns false, the tool call shares its task with others,
// and the error is graph.Halt(ErrSharedTask).
func Require(t tool.Tool) tool.Tool {
	run := t.Run // the tool as it was: the new t.Run must not call itself
	t.Run = func(ctx context.Context, args json.RawMessage) (string, error) {
		// TODO: make sure that this tool call has a task to itself. See package percall.
		// TODO: ask with package interrupt, and do what the person decided.
		_ = run // TODO: call this where the tool may run.
		return "", graph.Halt(exercise.Unsolved("12.4"))
	}
	return t
}
