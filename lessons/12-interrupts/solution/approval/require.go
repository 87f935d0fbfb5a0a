package approval

import (
	"context"
	"encoding/json"
	"fmt"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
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
		if _, alone := percall.Call(ctx); !alone {
			return "", graph.Halt(ErrSharedTask)
		}
		decision, err := interrupt.Ask[Decision](ctx, "approve", Request{Tool: t.Spec.Name, Args: args})
		switch {
		case err != nil:
			return "", err
		case !decision.Approve:
			return "", fmt.Errorf("the user rejected this call, so it did not run. %s", decision.Reason)
		case len(decision.Args) == 0:
			return run(ctx, args)
		}
		edited, err := decision.ArgsJSON()
		if err != nil {
			return "", err
		}
		notice := fmt.Sprintf("The user changed the arguments to %s.", edited)
		result, err := run(ctx, edited)
		if err != nil {
			return "", fmt.Errorf("%w. %s", err, notice)
		}
		return result + " " + notice, nil
	}
	return t
}
