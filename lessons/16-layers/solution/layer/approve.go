package layer

import (
	"context"
	"encoding/json"
	"errors"

	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
)

// Policy says whether a person must approve call. It is asked again when a paused
// run goes on, so it must give the same answer for the same call and state.
type Policy func(ctx context.Context, call Call) (ask bool, err error)

// UnlessReadOnly is the policy that asks about every call that is not read-only.
func UnlessReadOnly(_ context.Context, call Call) (bool, error) {
	return !call.ReadOnly(), nil
}

// Approve returns the layer "approve". It asks a person about the calls that
// policy picks, by way of approval.Require, and passes the others on as they are.
// Its Check refuses a nil policy.
//
//   - A call that fails its Check goes on blocked, with that cause. Neither
//     the policy nor the person is asked.
//   - An approved call goes on, with the person's Args if they gave any. Its
//     result gets the text that Require returns, and keeps everything else.
//   - A rejected call does not go on. It gets a Failure with Require's words.
//   - A pause, and any error of the policy or of next, is returned as an error.
func Approve(policy Policy) Layer {
	return Layer{
		Name: "approve",
		Check: func(agent.Config) error {
			if policy == nil {
				return errors.New("it needs a policy, such as layer.UnlessReadOnly")
			}
			return nil
		},
		WrapCall: func(ctx context.Context, call Call, next Handler) (Result, error) {
			if cause := call.Check(); cause != nil {
				// Unblocked, a layer further in could repair it, and it would run unapproved.
				return next(ctx, call.Block(cause))
			}
			ask, err := policy(ctx, call)
			if err != nil {
				return Result{}, err
			}
			if !ask {
				return next(ctx, call)
			}
			return askPerson(ctx, call, next)
		},
	}
}

// askPerson shows Require the rest of the chain as if that were a tool.
func askPerson(ctx context.Context, call Call, next Handler) (Result, error) {
	var result Result
	var nextErr error
	rest := tool.Tool{Spec: llm.ToolSpec{Name: call.Name}}
	rest.Run = func(ctx context.Context, args json.RawMessage) (string, error) {
		call.Args = args
		result, nextErr = next(ctx, call)
		return result.Text(), nil
	}
	text, err := approval.Require(rest).Run(ctx, call.Args)
	switch {
	case nextErr != nil:
		return Result{}, nextErr
	case errors.Is(err, graph.ErrHalt):
		return Result{}, err
	case err != nil:
		return call.Failure(err.Error()), nil
	}
	return result.WithText(text), nil
}
